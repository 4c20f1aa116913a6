schema_version: 1
record_kind: execution_binding
case_uid: 16eec0ed-d724-5560-8be8-47a48ee34d0c
mode: automated
reference: fixtures/scenarios/ac36-deleted-is-removed.yml
