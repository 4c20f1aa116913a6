"""The Release Coverage report."""
