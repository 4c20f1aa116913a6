schema_version: 1
record_kind: execution_binding
case_uid: a27d5b14-1105-5ad8-8aa9-7abf2dbedee9
mode: automated
reference: fixtures/scenarios/ac10c-pin-behind-only.yml
