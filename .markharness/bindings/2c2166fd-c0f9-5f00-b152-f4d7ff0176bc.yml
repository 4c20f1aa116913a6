schema_version: 1
record_kind: execution_binding
case_uid: 2c2166fd-c0f9-5f00-b152-f4d7ff0176bc
mode: automated
reference: fixtures/scenarios/ac16-trailer-without-target-refused.yml
