"""The shape of a requirement's id, which documents and tests share."""

DEFAULT_KEY_PATTERN = r"[A-Z][A-Z0-9]*(?:[-_][A-Z0-9]+)*[-_][0-9]+[a-z]?"
