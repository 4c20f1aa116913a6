schema_version: 1
record_kind: execution_binding
case_uid: 28fd9203-bc23-5f67-81b4-cfcf6b83bf9a
mode: automated
reference: fixtures/scenarios/ac31-case-added-later.yml
