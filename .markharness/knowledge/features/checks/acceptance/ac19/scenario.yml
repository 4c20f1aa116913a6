id: ac19
behavior: acceptance
label: A repin makes no change
description: |
  A repin makes no change.
phases:
  - steps:
      - action: "Report on a range that only repins."
    results:
      - "No requirement has changed."
requirement_uids: [01MAPD6XMPCQ85W60KZXKTPJV7]
uid: 01MAPD6XMPCQ85W60KZXKTPJWA
