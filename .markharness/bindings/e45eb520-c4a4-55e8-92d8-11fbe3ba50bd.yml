schema_version: 1
record_kind: execution_binding
case_uid: e45eb520-c4a4-55e8-92d8-11fbe3ba50bd
mode: automated
reference: fixtures/scenarios/ac01-link-on-the-feature.yml
