identity_event_uid: 01MAPD6XN4V943D8913R670HSD
entity_uid: 01MAPD6XMPCQ85W60KZXKTPJV6
entity_kind: requirement
recorded_at: 2026-12-25T10:51:09Z
type: issued
id: identity
