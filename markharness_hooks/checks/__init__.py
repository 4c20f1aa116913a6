"""The four checks. Each yields findings, and none imports another."""
