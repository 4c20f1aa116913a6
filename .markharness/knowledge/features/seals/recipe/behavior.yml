id: recipe
feature: seals
label: The recipe
axis: []
description: |
  Seals live in users' history, so the recipe can never change.
procedures: {}
uid: 01MAPD6XMPCQ85W60KZXKTPJVT
