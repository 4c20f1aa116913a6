id: no-silent-pass
source: native
label: Never a silent pass
axis: []
description: |
  What could not be checked is said, with exit code 2.
uid: 01MAPD6XMPCQ85W60KZXKTPJVA
