id: ac09b
behavior: acceptance
label: No source
description: |
  No source.
phases:
  - steps:
      - action: "Validate a requirement without a source."
    results:
      - "It is refused."
requirement_uids: [01MAPD6XMPCQ85W60KZXKTPJV5]
uid: 01MAPD6XMPCQ85W60KZXKTPJVZ
