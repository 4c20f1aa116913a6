schema_version: 1
record_kind: execution_binding
case_uid: 420706a5-df62-5295-841f-48aab0d2fbaf
mode: automated
reference: fixtures/scenarios/ac29-case-changed-again.yml
