id: links
source: native
label: Links belong to features
axis: []
description: |
  A link is stored on the feature or the scenario. A requirement finds its features and cases by reverse look-up.
uid: 01MAPD6XMPCQ85W60KZXKTPJV4
