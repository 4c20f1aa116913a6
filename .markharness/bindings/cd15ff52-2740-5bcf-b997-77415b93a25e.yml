schema_version: 1
record_kind: execution_binding
case_uid: cd15ff52-2740-5bcf-b997-77415b93a25e
mode: automated
reference: fixtures/scenarios/ac15-both-changed.yml
