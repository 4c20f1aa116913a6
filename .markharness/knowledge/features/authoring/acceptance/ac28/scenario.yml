id: ac28
behavior: acceptance
label: A release id that is a path
description: |
  A release id that is a path.
phases:
  - steps:
      - action: "Set the scope of a release whose id is a path."
    results:
      - "It is refused before any file is made."
requirement_uids: [01MAPD6XMPCQ85W60KZXKTPJVE]
uid: 01MAPD6XMQJWWYNCYXQYTZ4EW0
