schema_version: 1
record_kind: execution_binding
case_uid: 9075b005-e681-5eef-ba5b-bae8efb0f1f2
mode: automated
reference: fixtures/scenarios/ac28-release-id-as-path.yml
