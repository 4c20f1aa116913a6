id: vectors
behavior: recipe
label: The test vectors hold
description: |
  The product gives the seal of every published vector.
phases:
  - steps:
      - action: "Seal the pair of each vector."
    results:
      - "Each seal is the vector's."
uid: 01MAPD6XMQJWWYNCYXQYTZ4EWC
