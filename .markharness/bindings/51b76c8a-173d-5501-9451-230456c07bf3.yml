schema_version: 1
record_kind: execution_binding
case_uid: 51b76c8a-173d-5501-9451-230456c07bf3
mode: automated
reference: fixtures/scenarios/ac24-scope-at-old-tag.yml
