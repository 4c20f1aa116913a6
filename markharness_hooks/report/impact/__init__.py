"""The Change Impact report."""
