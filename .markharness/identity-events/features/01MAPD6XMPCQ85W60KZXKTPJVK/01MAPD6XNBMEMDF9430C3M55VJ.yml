identity_event_uid: 01MAPD6XNBMEMDF9430C3M55VJ
entity_uid: 01MAPD6XMPCQ85W60KZXKTPJVK
entity_kind: feature
recorded_at: 2026-12-25T10:51:09Z
type: issued
id: releases
