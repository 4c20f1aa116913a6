schema_version: 1
record_kind: execution_binding
case_uid: c00e0bec-453c-55af-b2c7-93884603cf25
mode: automated
reference: fixtures/scenarios/ac03-requirement-changed-alone.yml
