identity_event_uid: 01MAPD6XND1SBGCE6TP49MGYY0
entity_uid: 01MAPD6XMPCQ85W60KZXKTPJVT
entity_kind: behavior
recorded_at: 2026-12-25T10:51:09Z
type: issued
id: recipe
