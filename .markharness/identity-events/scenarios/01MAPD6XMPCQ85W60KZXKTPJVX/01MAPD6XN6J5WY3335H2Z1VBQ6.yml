identity_event_uid: 01MAPD6XN6J5WY3335H2Z1VBQ6
entity_uid: 01MAPD6XMPCQ85W60KZXKTPJVX
entity_kind: scenario
recorded_at: 2026-12-25T10:51:09Z
type: issued
id: ac06
