id: ac30
behavior: acceptance
label: An ambiguous trailer
description: |
  An ambiguous trailer.
phases:
  - steps:
      - action: "Name only a requirement that has several cases, and change none."
    results:
      - "No pair is confirmed."
requirement_uids: [01MAPD6XMPCQ85W60KZXKTPJV9]
uid: 01MAPD6XMPCQ85W60KZXKTPJWE
