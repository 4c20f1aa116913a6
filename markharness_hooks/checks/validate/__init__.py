"""`validate`: every file is well formed, and every reference between files holds."""
