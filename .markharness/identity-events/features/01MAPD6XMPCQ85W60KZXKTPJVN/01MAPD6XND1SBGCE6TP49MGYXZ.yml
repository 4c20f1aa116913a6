identity_event_uid: 01MAPD6XND1SBGCE6TP49MGYXZ
entity_uid: 01MAPD6XMPCQ85W60KZXKTPJVN
entity_kind: feature
recorded_at: 2026-12-25T10:51:09Z
type: issued
id: seals
