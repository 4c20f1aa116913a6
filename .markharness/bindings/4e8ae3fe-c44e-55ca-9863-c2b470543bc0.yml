schema_version: 1
record_kind: execution_binding
case_uid: 4e8ae3fe-c44e-55ca-9863-c2b470543bc0
mode: automated
reference: fixtures/scenarios/ac04-one-sided-trailer-resolves.yml
