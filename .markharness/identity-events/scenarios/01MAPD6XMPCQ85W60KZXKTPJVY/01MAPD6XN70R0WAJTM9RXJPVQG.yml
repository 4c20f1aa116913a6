identity_event_uid: 01MAPD6XN70R0WAJTM9RXJPVQG
entity_uid: 01MAPD6XMPCQ85W60KZXKTPJVY
entity_kind: scenario
recorded_at: 2026-12-25T10:51:09Z
type: issued
id: ac09
