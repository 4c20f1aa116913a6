id: ac04
behavior: acceptance
label: A one-sided trailer resolves
description: |
  A one-sided trailer resolves.
phases:
  - steps:
      - action: "Commit a change of one case with a trailer that names only the requirement."
    results:
      - "That pair is confirmed."
requirement_uids: [01MAPD6XMPCQ85W60KZXKTPJV9]
uid: 01MAPD6XMPCQ85W60KZXKTPJVW
