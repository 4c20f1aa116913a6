schema_version: 1
record_kind: execution_binding
case_uid: f2b64d59-7942-5e4c-bdcb-1956d3fb3158
mode: automated
reference: fixtures/scenarios/ac07b-restored-from-git.yml
