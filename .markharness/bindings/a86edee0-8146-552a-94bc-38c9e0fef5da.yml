schema_version: 1
record_kind: execution_binding
case_uid: a86edee0-8146-552a-94bc-38c9e0fef5da
mode: automated
reference: fixtures/scenarios/ac33-scope-states-only-uids.yml
