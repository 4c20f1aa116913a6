schema_version: 1
record_kind: execution_binding
case_uid: 9dd85514-3614-50c7-a1fe-5b255668e28a
mode: automated
reference: fixtures/scenarios/ac10b-native-label-changed.yml
