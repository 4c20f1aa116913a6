schema_version: 1
record_kind: execution_binding
case_uid: 36ac84dd-c9ae-53d7-8fc2-8dde809b3718
mode: automated
reference: tests/analysis/test_seal_vectors.py
