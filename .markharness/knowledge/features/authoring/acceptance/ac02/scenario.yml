id: ac02
behavior: acceptance
label: No wording on an external requirement
description: |
  No wording on an external requirement.
phases:
  - steps:
      - action: "Set a label on an external requirement."
    results:
      - "The write is refused."
requirement_uids: [01MAPD6XMPCQ85W60KZXKTPJV5]
uid: 01MAPD6XMPCQ85W60KZXKTPJWK
