identity_event_uid: 01MAPD6XNCP59AJEPFFFGV0F7F
entity_uid: 01MAPD6XMPCQ85W60KZXKTPJVS
entity_kind: behavior
recorded_at: 2026-12-25T10:51:09Z
type: issued
id: acceptance
