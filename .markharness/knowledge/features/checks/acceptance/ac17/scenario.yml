id: ac17
behavior: acceptance
label: A shallow clone lacks the range
description: |
  A shallow clone lacks the range.
phases:
  - steps:
      - action: "Run impact in a clone that lacks part of the range."
    results:
      - "It exits 2, with the cause and the remedy."
requirement_uids: [01MAPD6XMPCQ85W60KZXKTPJVA]
uid: 01MAPD6XMPCQ85W60KZXKTPJW8
