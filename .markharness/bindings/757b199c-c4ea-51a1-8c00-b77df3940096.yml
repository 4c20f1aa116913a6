schema_version: 1
record_kind: execution_binding
case_uid: 757b199c-c4ea-51a1-8c00-b77df3940096
mode: automated
reference: fixtures/scenarios/ac02b-wording-on-native.yml
