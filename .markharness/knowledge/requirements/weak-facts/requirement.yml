id: weak-facts
source: native
label: Weak facts stay weak
axis: []
description: |
  A binding is not a test run, and a release scope is not a result.
uid: 01MAPD6XMPCQ85W60KZXKTPJVC
