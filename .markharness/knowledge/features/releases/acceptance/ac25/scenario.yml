id: ac25
behavior: acceptance
label: A case outside the scope
description: |
  A case outside the scope.
phases:
  - steps:
      - action: "Leave a listed requirement's case out of the scope."
    results:
      - "It is listed as possibly overlooked."
requirement_uids: [01MAPD6XMPCQ85W60KZXKTPJVD]
uid: 01MAPD6XMQJWWYNCYXQYTZ4EW5
