id: ac24
behavior: acceptance
label: A scope at an old tag
description: |
  A scope at an old tag.
phases:
  - steps:
      - action: "Run coverage for a release at its tag."
    results:
      - "It shows the cases chosen then, and which had a binding."
requirement_uids: [01MAPD6XMPCQ85W60KZXKTPJVD]
uid: 01MAPD6XMQJWWYNCYXQYTZ4EW4
