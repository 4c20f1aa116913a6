id: ac08
behavior: acceptance
label: A requirement without a feature
description: |
  A requirement without a feature.
phases:
  - steps:
      - action: "Run coverage where no feature contributes to a requirement."
    results:
      - "The requirement is a gap."
requirement_uids: [01MAPD6XMPCQ85W60KZXKTPJVD]
uid: 01MAPD6XMQJWWYNCYXQYTZ4EW1
