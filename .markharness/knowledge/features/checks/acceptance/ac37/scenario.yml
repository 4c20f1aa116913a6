id: ac37
behavior: acceptance
label: Impact is recomputed
description: |
  Impact is recomputed.
phases:
  - steps:
      - action: "Run impact again for the same commits."
    results:
      - "The verdicts are the same, and the JSON holds its versions and full commit ids."
requirement_uids: [01MAPD6XMPCQ85W60KZXKTPJVB]
uid: 01MAPD6XMPCQ85W60KZXKTPJWH
