schema_version: 1
record_kind: execution_binding
case_uid: 3ed0b901-575c-53d9-a790-b524c35d886c
mode: automated
reference: fixtures/scenarios/ac11-coverage-at-old-tag.yml
