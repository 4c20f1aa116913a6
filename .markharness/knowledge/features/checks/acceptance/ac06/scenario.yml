id: ac06
behavior: acceptance
label: A report is computed twice
description: |
  A report is computed twice.
phases:
  - steps:
      - action: "Run impact, and coverage, twice."
    results:
      - "Both runs print the same bytes."
requirement_uids: [01MAPD6XMPCQ85W60KZXKTPJVB]
uid: 01MAPD6XMPCQ85W60KZXKTPJVX
