schema_version: 1
record_kind: execution_binding
case_uid: aa5fcfe0-99e2-5f7d-8a00-6ec38ff15bdc
mode: automated
reference: fixtures/scenarios/ac02-no-wording-on-external.yml
