schema_version: 1
record_kind: execution_binding
case_uid: 63989020-11b4-5e8c-a3c0-1f18cef2f1ff
mode: automated
reference: fixtures/scenarios/ac35-no-test-or-several.yml
