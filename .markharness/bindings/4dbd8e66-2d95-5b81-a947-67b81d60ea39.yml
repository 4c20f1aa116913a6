schema_version: 1
record_kind: execution_binding
case_uid: 4dbd8e66-2d95-5b81-a947-67b81d60ea39
mode: automated
reference: fixtures/scenarios/ac30-ambiguous-trailer-refused.yml
