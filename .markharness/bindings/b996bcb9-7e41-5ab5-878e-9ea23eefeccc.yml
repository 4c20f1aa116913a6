schema_version: 1
record_kind: execution_binding
case_uid: b996bcb9-7e41-5ab5-878e-9ea23eefeccc
mode: automated
reference: fixtures/scenarios/ac26-absent-case.yml
