id: authoring
requirement_uids: []
label: Writing knowledge
axis: []
uid: 01MAPD6XMPCQ85W60KZXKTPJVJ
