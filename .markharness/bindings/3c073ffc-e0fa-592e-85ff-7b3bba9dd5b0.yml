schema_version: 1
record_kind: execution_binding
case_uid: 3c073ffc-e0fa-592e-85ff-7b3bba9dd5b0
mode: automated
reference: fixtures/scenarios/ac23-identity-events-replay.yml
