schema_version: 1
record_kind: execution_binding
case_uid: ac708dbd-0c45-58cd-a07a-139c1dcbf23b
mode: automated
reference: fixtures/scenarios/ac10-granularity-file.yml
