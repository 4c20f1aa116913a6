id: ac18
behavior: acceptance
label: A repin hides nothing
description: |
  A repin hides nothing.
phases:
  - steps:
      - action: "Change a source and repin in one range."
    results:
      - "The requirement has changed."
requirement_uids: [01MAPD6XMPCQ85W60KZXKTPJV7]
uid: 01MAPD6XMPCQ85W60KZXKTPJW9
