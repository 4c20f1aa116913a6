schema_version: 1
record_kind: execution_binding
case_uid: 3a5ced8b-ef4f-53fc-96a0-33504aa24114
mode: automated
reference: fixtures/scenarios/ac12-trailer-without-target.yml
