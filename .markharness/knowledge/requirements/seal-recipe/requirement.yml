id: seal-recipe
source: external
source_locator: fixtures/vectors/seals.json
source_revision: 2ad0bf75804bb71e6d54927b9c5f657baa885b0f
source_key: seals
axis: []
uid: 01MAPD6XMPCQ85W60KZXKTPJVG
