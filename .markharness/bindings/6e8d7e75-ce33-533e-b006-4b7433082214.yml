schema_version: 1
record_kind: execution_binding
case_uid: 6e8d7e75-ce33-533e-b006-4b7433082214
mode: automated
reference: fixtures/scenarios/ac09b-no-source.yml
