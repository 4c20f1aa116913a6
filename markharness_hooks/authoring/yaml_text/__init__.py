"""Values as YAML text: `emit` writes a new file, and `edit` changes one in place. The rest serves those two."""
