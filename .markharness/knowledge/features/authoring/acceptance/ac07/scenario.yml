id: ac07
behavior: acceptance
label: A scenario is created again
description: |
  A scenario is created again.
phases:
  - steps:
      - action: "Delete a scenario, and create one with the same content."
    results:
      - "It has a new scenario UID, and so a new case UID."
requirement_uids: [01MAPD6XMPCQ85W60KZXKTPJV6]
uid: 01MAPD6XMQJWWYNCYXQYTZ4EVX
