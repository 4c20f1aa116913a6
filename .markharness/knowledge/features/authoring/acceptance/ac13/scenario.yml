id: ac13
behavior: acceptance
label: A binding survives a rename
description: |
  A binding survives a rename.
phases:
  - steps:
      - action: "Rename a bound scenario."
    results:
      - "Its binding still holds."
requirement_uids: [01MAPD6XMPCQ85W60KZXKTPJV6]
uid: 01MAPD6XMQJWWYNCYXQYTZ4EVZ
