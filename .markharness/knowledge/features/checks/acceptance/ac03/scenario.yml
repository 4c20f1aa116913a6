id: ac03
behavior: acceptance
label: The requirement changes alone
description: |
  The requirement changes alone.
phases:
  - steps:
      - action: "Change a requirement, leave its cases, and push."
    results:
      - "Its pairs are unconfirmed, and the push is refused."
requirement_uids: [01MAPD6XMPCQ85W60KZXKTPJV8]
uid: 01MAPD6XMPCQ85W60KZXKTPJVV
