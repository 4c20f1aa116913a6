identity_event_uid: 01MAPD6XN8ENM9XQHH7FZVQN5V
entity_uid: 01MAPD6XMPCQ85W60KZXKTPJW8
entity_kind: scenario
recorded_at: 2026-12-25T10:51:09Z
type: issued
id: ac17
