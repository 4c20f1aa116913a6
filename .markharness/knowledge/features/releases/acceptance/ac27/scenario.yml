id: ac27
behavior: acceptance
label: A scope with a result
description: |
  A scope with a result.
phases:
  - steps:
      - action: "Add a date, an owner or a result to a scope."
    results:
      - "The scope is refused."
requirement_uids: [01MAPD6XMPCQ85W60KZXKTPJVC]
uid: 01MAPD6XMQJWWYNCYXQYTZ4EW7
