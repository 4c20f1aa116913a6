id: ac23
behavior: acceptance
label: Identity events are replayed
description: |
  Identity events are replayed.
phases:
  - steps:
      - action: "Validate events whose file names and times run against their links."
    results:
      - "The links decide, and a file whose id disagrees gets a warning."
requirement_uids: [01MAPD6XMPCQ85W60KZXKTPJV6]
uid: 01MAPD6XMPCQ85W60KZXKTPJWC
