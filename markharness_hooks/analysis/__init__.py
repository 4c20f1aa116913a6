"""Pure functions over snapshots: what changed, what was confirmed, what is open."""
