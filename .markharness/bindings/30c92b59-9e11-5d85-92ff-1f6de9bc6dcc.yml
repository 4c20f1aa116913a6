schema_version: 1
record_kind: execution_binding
case_uid: 30c92b59-9e11-5d85-92ff-1f6de9bc6dcc
mode: automated
reference: fixtures/scenarios/ac27-scope-with-result.yml
