schema_version: 1
record_kind: execution_binding
case_uid: 5efd33fa-f362-50d2-878c-3fd78e063f92
mode: automated
reference: fixtures/scenarios/ac09c-label-and-locator.yml
