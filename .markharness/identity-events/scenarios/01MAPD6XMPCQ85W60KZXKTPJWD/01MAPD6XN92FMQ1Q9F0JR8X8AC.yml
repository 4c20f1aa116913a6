identity_event_uid: 01MAPD6XN92FMQ1Q9F0JR8X8AC
entity_uid: 01MAPD6XMPCQ85W60KZXKTPJWD
entity_kind: scenario
recorded_at: 2026-12-25T10:51:09Z
type: issued
id: ac29
