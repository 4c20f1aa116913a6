schema_version: 1
record_kind: execution_binding
case_uid: 87027f79-1329-593f-a1eb-518267154f41
mode: automated
reference: fixtures/scenarios/ac08-requirement-without-feature.yml
