identity_event_uid: 01MAPD6XNCP59AJEPFFFGV0F7G
entity_uid: 01MAPD6XMQJWWYNCYXQYTZ4EWA
entity_kind: scenario
recorded_at: 2026-12-25T10:51:09Z
type: issued
id: ac34
