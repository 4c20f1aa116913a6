schema_version: 1
record_kind: execution_binding
case_uid: ce017880-0a25-5eae-a0f5-679afe5b08fe
mode: automated
reference: fixtures/scenarios/ac25-possibly-overlooked.yml
