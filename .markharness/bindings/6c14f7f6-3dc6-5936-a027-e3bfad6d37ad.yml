schema_version: 1
record_kind: execution_binding
case_uid: 6c14f7f6-3dc6-5936-a027-e3bfad6d37ad
mode: automated
reference: fixtures/scenarios/ac37-impact-recomputed.yml
