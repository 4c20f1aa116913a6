identity_event_uid: 01MAPD6XNAXM0SG3MPECRHV9J1
entity_uid: 01MAPD6XMPCQ85W60KZXKTPJWM
entity_kind: scenario
recorded_at: 2026-12-25T10:51:09Z
type: issued
id: ac02b
