id: ac10c
behavior: acceptance
label: Only the pin is behind
description: |
  Only the pin is behind.
phases:
  - steps:
      - action: "Report on a range that starts after a source changed."
    results:
      - "There is a stale pin, and no changed requirement."
requirement_uids: [01MAPD6XMPCQ85W60KZXKTPJV7]
uid: 01MAPD6XMPCQ85W60KZXKTPJW3
