id: ac05
behavior: acceptance
label: A manual binding
description: |
  A manual binding.
phases:
  - steps:
      - action: "Set a manual binding."
    results:
      - "It is stored with no time and no person."
requirement_uids: [01MAPD6XMPCQ85W60KZXKTPJVC]
uid: 01MAPD6XMPCQ85W60KZXKTPJWN
