"""Colour for terminals. Every piece of text passes through here, which also disarms its control characters."""

from markharness_hooks.text import printable

_CODES = {
    "error": "1;31",
    "warning": "1;33",
    "note": "1;36",
    "good": "1;32",
    "strong": "1",
    "faint": "2",
    "gutter": "34",
    "removed": "31",
    "added": "32",
    "removed-words": "1;4;31",
    "added-words": "1;4;32",
}


class Style:
    def __init__(self, colour: bool) -> None:
        self.colour = colour

    def __call__(self, role: str | None, text: str) -> str:
        text = printable(text)
        return f"\x1b[{_CODES[role]}m{text}\x1b[0m" if self.colour and role and text else text
