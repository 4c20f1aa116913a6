id: results
requirement_uids: []
label: Test results
axis: []
uid: 01MAPD6XMPCQ85W60KZXKTPJVM
