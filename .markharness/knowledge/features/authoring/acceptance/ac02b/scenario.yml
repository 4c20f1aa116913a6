id: ac02b
behavior: acceptance
label: Wording on a native requirement
description: |
  Wording on a native requirement.
phases:
  - steps:
      - action: "Set the label and description of a native requirement."
    results:
      - "Its file holds them."
requirement_uids: [01MAPD6XMPCQ85W60KZXKTPJV5]
uid: 01MAPD6XMPCQ85W60KZXKTPJWM
