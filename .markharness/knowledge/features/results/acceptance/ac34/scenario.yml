id: ac34
behavior: acceptance
label: A test is renamed and moved
description: |
  A test is renamed and moved.
phases:
  - steps:
      - action: "Change a test's title and file, and keep its case UID."
    results:
      - "It is matched to the same case."
requirement_uids: [01MAPD6XMPCQ85W60KZXKTPJVF]
uid: 01MAPD6XMQJWWYNCYXQYTZ4EWA
