schema_version: 1
record_kind: execution_binding
case_uid: 9bd0aa38-d876-54c7-a73c-9fbc2430ce7b
mode: automated
reference: fixtures/scenarios/ac20-reverse-look-up.yml
