identity_event_uid: 01MAPD6XNBMEMDF9430C3M55VK
entity_uid: 01MAPD6XMPCQ85W60KZXKTPJVR
entity_kind: behavior
recorded_at: 2026-12-25T10:51:09Z
type: issued
id: acceptance
