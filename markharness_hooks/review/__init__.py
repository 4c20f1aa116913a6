"""Shows the open pairs of a branch, and records the confirmed ones as sealed trailers."""
