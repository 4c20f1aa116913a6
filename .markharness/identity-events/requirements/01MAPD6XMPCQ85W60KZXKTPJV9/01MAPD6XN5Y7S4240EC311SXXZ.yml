identity_event_uid: 01MAPD6XN5Y7S4240EC311SXXZ
entity_uid: 01MAPD6XMPCQ85W60KZXKTPJV9
entity_kind: requirement
recorded_at: 2026-12-25T10:51:09Z
type: issued
id: no-false-confirmation
