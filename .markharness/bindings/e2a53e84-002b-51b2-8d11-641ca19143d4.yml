schema_version: 1
record_kind: execution_binding
case_uid: e2a53e84-002b-51b2-8d11-641ca19143d4
mode: automated
reference: fixtures/scenarios/ac32-binding-with-result.yml
