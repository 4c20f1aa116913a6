schema_version: 1
record_kind: execution_binding
case_uid: 478dfede-0ce4-513e-af20-a2d105a0e180
mode: automated
reference: fixtures/scenarios/ac18-repin-hides-nothing.yml
