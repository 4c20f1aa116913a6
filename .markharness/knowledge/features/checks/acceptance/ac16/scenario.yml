id: ac16
behavior: acceptance
label: No target, in a message
description: |
  No target, in a message.
phases:
  - steps:
      - action: "Write a message whose trailer has no target."
    results:
      - "The message is refused."
requirement_uids: [01MAPD6XMPCQ85W60KZXKTPJV9]
uid: 01MAPD6XMPCQ85W60KZXKTPJW7
