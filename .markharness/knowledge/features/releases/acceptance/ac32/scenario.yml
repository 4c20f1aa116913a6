id: ac32
behavior: acceptance
label: A binding with a result
description: |
  A binding with a result.
phases:
  - steps:
      - action: "Add a result, a time, a build or an environment to a binding."
    results:
      - "The binding is refused."
requirement_uids: [01MAPD6XMPCQ85W60KZXKTPJVC]
uid: 01MAPD6XMQJWWYNCYXQYTZ4EW8
