identity_event_uid: 01MAPD6XN70R0WAJTM9RXJPVQP
entity_uid: 01MAPD6XMPCQ85W60KZXKTPJW4
entity_kind: scenario
recorded_at: 2026-12-25T10:51:09Z
type: issued
id: ac12
