id: ac20
behavior: acceptance
label: Reverse look-up
description: |
  Reverse look-up.
phases:
  - steps:
      - action: "Change only a requirement."
    results:
      - "Its features and cases are listed, with their states."
requirement_uids: [01MAPD6XMPCQ85W60KZXKTPJV4]
uid: 01MAPD6XMPCQ85W60KZXKTPJWB
