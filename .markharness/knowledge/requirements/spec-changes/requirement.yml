id: spec-changes
source: native
label: What changes a requirement
axis: []
description: |
  A requirement changes with its own wording or source text. Its pin never counts.
uid: 01MAPD6XMPCQ85W60KZXKTPJV7
