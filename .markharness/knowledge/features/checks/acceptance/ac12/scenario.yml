id: ac12
behavior: acceptance
label: No target, in history
description: |
  No target, in history.
phases:
  - steps:
      - action: "Commit changes to several requirements with a trailer that has no target."
    results:
      - "Nothing is confirmed."
requirement_uids: [01MAPD6XMPCQ85W60KZXKTPJV9]
uid: 01MAPD6XMPCQ85W60KZXKTPJW4
