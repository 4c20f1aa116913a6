identity_event_uid: 01MAPD6XN92FMQ1Q9F0JR8X8AH
entity_uid: 01MAPD6XMPCQ85W60KZXKTPJVJ
entity_kind: feature
recorded_at: 2026-12-25T10:51:09Z
type: issued
id: authoring
