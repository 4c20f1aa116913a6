"""Columns and titled lists for a terminal."""

from collections.abc import Iterable, Sequence

from markharness_hooks.report.style import Style

# One very long id must not push every other row's next column off the screen.
_WIDEST_COLUMN = 70


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [min(max(map(len, column)), _WIDEST_COLUMN) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def heading(title: str, project: str, style: Style) -> str:
    """Names the project, unless it is the one at the top level."""
    return style("strong", title if project == "." else f"{title} of {project}")


def section(title: str, notes: Iterable[str], style: Style) -> list[str]:
    """Nothing at all if there are no notes."""
    return styled_section(title, (style(None, note) for note in notes), style)


def styled_section(title: str, rows: Iterable[str], style: Style) -> list[str]:
    """For rows that have been through `style` already."""
    lines = [f"  {row}" for row in rows]
    return ["", style("strong", title), *lines] if lines else []
