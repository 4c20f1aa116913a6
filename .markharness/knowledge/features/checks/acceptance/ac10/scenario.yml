id: ac10
behavior: acceptance
label: The source text changes
description: |
  The source text changes.
phases:
  - steps:
      - action: "Edit one node of a source file."
    results:
      - "That requirement has changed; with file granularity, all in the file have."
requirement_uids: [01MAPD6XMPCQ85W60KZXKTPJV7]
uid: 01MAPD6XMPCQ85W60KZXKTPJW1
