schema_version: 1
record_kind: execution_binding
case_uid: 2b27dfc0-1b43-5ca0-99b2-8d411e15b5d0
mode: automated
reference: fixtures/scenarios/ac14-requirement-changed-again.yml
