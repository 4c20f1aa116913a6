"""The cache, the index and parallel parsing."""
