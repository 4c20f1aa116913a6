id: ac09c
behavior: acceptance
label: Both label and locator
description: |
  Both label and locator.
phases:
  - steps:
      - action: "Validate a requirement with a label and a locator."
    results:
      - "It is refused."
requirement_uids: [01MAPD6XMPCQ85W60KZXKTPJV5]
uid: 01MAPD6XMPCQ85W60KZXKTPJW0
