id: identity
source: native
label: Identity is the UID
axis: []
description: |
  Things are matched by UID. A rename keeps it, and nothing infers that a new thing is an old one.
uid: 01MAPD6XMPCQ85W60KZXKTPJV6
