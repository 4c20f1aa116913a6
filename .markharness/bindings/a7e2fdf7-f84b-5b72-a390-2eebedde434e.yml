schema_version: 1
record_kind: execution_binding
case_uid: a7e2fdf7-f84b-5b72-a390-2eebedde434e
mode: automated
reference: fixtures/scenarios/ac34-test-renamed-and-moved.yml
