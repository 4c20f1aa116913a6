schema_version: 1
record_kind: execution_binding
case_uid: 14ac8336-ac15-5157-aa3c-328101ff4e49
mode: automated
reference: fixtures/scenarios/ac07-created-again.yml
