id: ac31
behavior: acceptance
label: A case is added later
description: |
  A case is added later.
phases:
  - steps:
      - action: "Confirm a pair, then add another case to its requirement."
    results:
      - "The first stays confirmed, and the new one is not."
requirement_uids: [01MAPD6XMPCQ85W60KZXKTPJV9]
uid: 01MAPD6XMPCQ85W60KZXKTPJWF
