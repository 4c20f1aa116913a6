id: containment
source: native
label: Containment
axis: []
description: |
  No input makes the suite write outside the project.
uid: 01MAPD6XMPCQ85W60KZXKTPJVE
