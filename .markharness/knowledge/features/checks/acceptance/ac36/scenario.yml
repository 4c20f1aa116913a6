id: ac36
behavior: acceptance
label: Deleted, then back
description: |
  Deleted, then back.
phases:
  - steps:
      - action: "Delete a case in one range, and bring it back in the next."
    results:
      - "It is shown as removed, then as added."
requirement_uids: [01MAPD6XMPCQ85W60KZXKTPJV6]
uid: 01MAPD6XMPCQ85W60KZXKTPJWG
