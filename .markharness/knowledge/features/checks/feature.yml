id: checks
requirement_uids: []
label: The checks and Change Impact
axis: []
uid: 01MAPD6XMPCQ85W60KZXKTPJVH
