id: ac09
behavior: acceptance
label: External without locator or revision
description: |
  External without locator or revision.
phases:
  - steps:
      - action: "Validate an external requirement that lacks its locator and revision."
    results:
      - "Both are reported as missing."
requirement_uids: [01MAPD6XMPCQ85W60KZXKTPJV5]
uid: 01MAPD6XMPCQ85W60KZXKTPJVY
