identity_event_uid: 01MAPD6XN5Y7S4240EC311SXY3
entity_uid: 01MAPD6XMPCQ85W60KZXKTPJVD
entity_kind: requirement
recorded_at: 2026-12-25T10:51:09Z
type: issued
id: release-coverage
