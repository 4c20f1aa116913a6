id: acceptance
feature: releases
label: Acceptance criteria
axis: []
description: |
  Each is automated by the scenarios in fixtures/scenarios/ whose names start with its id.
procedures: {}
uid: 01MAPD6XMPCQ85W60KZXKTPJVR
