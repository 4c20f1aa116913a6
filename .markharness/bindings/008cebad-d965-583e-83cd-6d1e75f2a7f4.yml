schema_version: 1
record_kind: execution_binding
case_uid: 008cebad-d965-583e-83cd-6d1e75f2a7f4
mode: automated
reference: fixtures/scenarios/ac13-binding-survives-rename.yml
