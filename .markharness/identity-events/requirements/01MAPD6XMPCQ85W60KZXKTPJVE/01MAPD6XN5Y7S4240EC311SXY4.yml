identity_event_uid: 01MAPD6XN5Y7S4240EC311SXY4
entity_uid: 01MAPD6XMPCQ85W60KZXKTPJVE
entity_kind: requirement
recorded_at: 2026-12-25T10:51:09Z
type: issued
id: containment
