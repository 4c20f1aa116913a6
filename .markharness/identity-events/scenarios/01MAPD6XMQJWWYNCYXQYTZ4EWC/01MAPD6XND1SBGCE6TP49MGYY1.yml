identity_event_uid: 01MAPD6XND1SBGCE6TP49MGYY1
entity_uid: 01MAPD6XMQJWWYNCYXQYTZ4EWC
entity_kind: scenario
recorded_at: 2026-12-25T10:51:09Z
type: issued
id: vectors
