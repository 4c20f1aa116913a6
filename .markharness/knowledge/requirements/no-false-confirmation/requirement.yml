id: no-false-confirmation
source: native
label: Never a false confirmation
axis: []
description: |
  A trailer confirms exactly one pair, and only while both sides keep the content of its commit.
uid: 01MAPD6XMPCQ85W60KZXKTPJV9
