id: ac07b
behavior: acceptance
label: A scenario is restored
description: |
  A scenario is restored.
phases:
  - steps:
      - action: "Delete a scenario, and restore its file from Git."
    results:
      - "The old UIDs are back, with no finding."
requirement_uids: [01MAPD6XMPCQ85W60KZXKTPJV6]
uid: 01MAPD6XMQJWWYNCYXQYTZ4EVY
