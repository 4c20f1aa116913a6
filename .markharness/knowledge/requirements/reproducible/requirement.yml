id: reproducible
source: native
label: Reproducible reports
axis: []
description: |
  The same commits and rule version give the same bytes.
uid: 01MAPD6XMPCQ85W60KZXKTPJVB
