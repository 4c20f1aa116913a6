id: seals
requirement_uids: [01MAPD6XMPCQ85W60KZXKTPJVG]
label: Seals
axis: []
uid: 01MAPD6XMPCQ85W60KZXKTPJVN
