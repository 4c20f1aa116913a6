schema_version: 1
record_kind: execution_binding
case_uid: b9141275-594e-57ca-9005-abc248ed48ab
mode: automated
reference: fixtures/scenarios/ac19-repin-makes-no-change.yml
