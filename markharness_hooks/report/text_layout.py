"""Columns and titled lists for a terminal."""

from collections.abc import Iterable, Sequence

from markharness_hooks.report.style import Style

# One very long id must not push every other row's next column off the screen.
_WIDEST_COLUMN = 70


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [min(max(map(len, column)), _WIDEST_COLUMN) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def section(title: str, notes: Iterable[str], style: Style) -> list[str]:
    """Nothing at all if there are no notes."""
    lines = [f"  {style(None, note)}" for note in notes]
    return ["", style("strong", title), *lines] if lines else []
