schema_version: 1
record_kind: execution_binding
case_uid: 5cbd159c-eb65-541c-a517-d80681d80378
mode: automated
reference: fixtures/scenarios/ac05-manual-binding.yml
