id: ac01
behavior: acceptance
label: A link is stored on the feature
description: |
  A link is stored on the feature.
phases:
  - steps:
      - action: "Link a new feature to a requirement."
    results:
      - "The feature's file holds the link, and the requirement's file is untouched."
requirement_uids: [01MAPD6XMPCQ85W60KZXKTPJV4]
uid: 01MAPD6XMPCQ85W60KZXKTPJWJ
