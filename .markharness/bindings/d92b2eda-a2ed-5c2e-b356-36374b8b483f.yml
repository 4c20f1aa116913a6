schema_version: 1
record_kind: execution_binding
case_uid: d92b2eda-a2ed-5c2e-b356-36374b8b483f
mode: automated
reference: fixtures/scenarios/ac09-external-without-locator.yml
