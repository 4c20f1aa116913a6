schema_version: 1
record_kind: execution_binding
case_uid: 16b13186-824b-5c04-a110-f4fdfe5ec4ee
mode: automated
reference: fixtures/scenarios/ac06-coverage-twice.yml
