identity_event_uid: 01MAPD6XNBMEMDF9430C3M55VH
entity_uid: 01MAPD6XMQJWWYNCYXQYTZ4EW0
entity_kind: scenario
recorded_at: 2026-12-25T10:51:09Z
type: issued
id: ac28
