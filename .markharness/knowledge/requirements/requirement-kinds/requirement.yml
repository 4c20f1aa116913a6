id: requirement-kinds
source: native
label: Native or external
axis: []
description: |
  A requirement either holds its own wording or points at a source file, never both.
uid: 01MAPD6XMPCQ85W60KZXKTPJV5
