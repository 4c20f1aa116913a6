identity_event_uid: 01MAPD6XNCP59AJEPFFFGV0F7E
entity_uid: 01MAPD6XMPCQ85W60KZXKTPJVM
entity_kind: feature
recorded_at: 2026-12-25T10:51:09Z
type: issued
id: results
