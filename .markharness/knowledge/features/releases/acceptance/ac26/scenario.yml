id: ac26
behavior: acceptance
label: An absent case in the scope
description: |
  An absent case in the scope.
phases:
  - steps:
      - action: "Put a UID that no case has in the scope."
    results:
      - "It is listed as absent, and the scope is not rewritten."
requirement_uids: [01MAPD6XMPCQ85W60KZXKTPJVD]
uid: 01MAPD6XMQJWWYNCYXQYTZ4EW6
