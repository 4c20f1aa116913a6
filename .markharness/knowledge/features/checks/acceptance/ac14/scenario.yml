id: ac14
behavior: acceptance
label: The requirement changes again
description: |
  The requirement changes again.
phases:
  - steps:
      - action: "Change a requirement with a trailer, then change it again."
    results:
      - "The pair is unconfirmed."
requirement_uids: [01MAPD6XMPCQ85W60KZXKTPJV9]
uid: 01MAPD6XMPCQ85W60KZXKTPJW5
