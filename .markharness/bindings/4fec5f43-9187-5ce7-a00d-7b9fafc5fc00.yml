schema_version: 1
record_kind: execution_binding
case_uid: 4fec5f43-9187-5ce7-a00d-7b9fafc5fc00
mode: automated
reference: fixtures/scenarios/ac17-shallow-clone.yml
