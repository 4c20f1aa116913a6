id: ac33
behavior: acceptance
label: A scope states only UIDs
description: |
  A scope states only UIDs.
phases:
  - steps:
      - action: "Read a scope."
    results:
      - "It holds the chosen UIDs, and implies nothing else."
requirement_uids: [01MAPD6XMPCQ85W60KZXKTPJVC]
uid: 01MAPD6XMQJWWYNCYXQYTZ4EW9
