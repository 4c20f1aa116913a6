"""Everything that writes to a project."""
