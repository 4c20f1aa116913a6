id: ac15
behavior: acceptance
label: Both sides change
description: |
  Both sides change.
phases:
  - steps:
      - action: "Change a requirement and a case, with no trailer."
    results:
      - "The pair is followed up."
requirement_uids: [01MAPD6XMPCQ85W60KZXKTPJV8]
uid: 01MAPD6XMPCQ85W60KZXKTPJW6
