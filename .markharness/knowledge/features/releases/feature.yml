id: releases
requirement_uids: []
label: Release Coverage
axis: []
uid: 01MAPD6XMPCQ85W60KZXKTPJVK
