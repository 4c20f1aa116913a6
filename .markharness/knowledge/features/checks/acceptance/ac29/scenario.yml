id: ac29
behavior: acceptance
label: The case changes again
description: |
  The case changes again.
phases:
  - steps:
      - action: "Change a case with a trailer, then change it again."
    results:
      - "The pair is unconfirmed."
requirement_uids: [01MAPD6XMPCQ85W60KZXKTPJV9]
uid: 01MAPD6XMPCQ85W60KZXKTPJWD
