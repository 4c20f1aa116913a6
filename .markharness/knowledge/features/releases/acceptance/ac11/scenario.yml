id: ac11
behavior: acceptance
label: Coverage at an old tag
description: |
  Coverage at an old tag.
phases:
  - steps:
      - action: "Run coverage at an old tag."
    results:
      - "It shows the knowledge and bindings of that time."
requirement_uids: [01MAPD6XMPCQ85W60KZXKTPJVD]
uid: 01MAPD6XMQJWWYNCYXQYTZ4EW2
