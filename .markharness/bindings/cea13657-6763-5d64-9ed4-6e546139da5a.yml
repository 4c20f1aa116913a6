schema_version: 1
record_kind: execution_binding
case_uid: cea13657-6763-5d64-9ed4-6e546139da5a
mode: automated
reference: fixtures/scenarios/ac21-feature-without-case.yml
