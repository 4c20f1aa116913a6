id: ac21
behavior: acceptance
label: A feature without a case
description: |
  A feature without a case.
phases:
  - steps:
      - action: "Run coverage where a requirement's feature has no scenario."
    results:
      - "The gap names the feature."
requirement_uids: [01MAPD6XMPCQ85W60KZXKTPJVD]
uid: 01MAPD6XMQJWWYNCYXQYTZ4EW3
