id: release-coverage
source: native
label: Release Coverage
axis: []
description: |
  Coverage shows the gaps, the bindings and the scope of any commit, and rewrites nothing.
uid: 01MAPD6XMPCQ85W60KZXKTPJVD
