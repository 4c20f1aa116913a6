id: three-states
source: native
label: Three states
axis: []
description: |
  Each linked pair with a changed side is confirmed, followed up or unconfirmed.
uid: 01MAPD6XMPCQ85W60KZXKTPJV8
