id: results-by-uid
source: native
label: Results are matched by UID
axis: []
description: |
  A test belongs to a case through the case UID alone, and none is picked where there is doubt.
uid: 01MAPD6XMPCQ85W60KZXKTPJVF
