id: ac10b
behavior: acceptance
label: A native label changes
description: |
  A native label changes.
phases:
  - steps:
      - action: "Edit the label of a native requirement."
    results:
      - "The requirement has changed."
requirement_uids: [01MAPD6XMPCQ85W60KZXKTPJV7]
uid: 01MAPD6XMPCQ85W60KZXKTPJW2
