id: ac35
behavior: acceptance
label: No test, or several
description: |
  No test, or several.
phases:
  - steps:
      - action: "Give one automated case no test, and another two."
    results:
      - "Both are reported, and no test is picked."
requirement_uids: [01MAPD6XMPCQ85W60KZXKTPJVF]
uid: 01MAPD6XMQJWWYNCYXQYTZ4EWB
