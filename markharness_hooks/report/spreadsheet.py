"""CSV that Excel and LibreOffice open with a double click, and in which text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from markharness_hooks import limits
from markharness_hooks.text import printable

# Without it, Excel reads the file in the system's legacy encoding.
_BYTE_ORDER_MARK = "\ufeff"
# Japanese Excel also starts a formula at the full-width forms.
_FORMULA = re.compile(r"\s*[-=+@\uff0d\uff1d\uff0b\uff20]")
# Ids that a spreadsheet would turn into another number or a date: `007`, `3.10`, `1e5`, `1-2`.
_CHANGED_AS_A_NUMBER = re.compile(r"0\d+|\d{12,}|\d+\.\d*0|[\d.]+[eE]\d+|\d{1,2}[-/:]\d{1,2}")
_CUT_SHORT = "... (too long for a cell)"


def render_csv(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    output = io.StringIO()
    # Every cell is quoted, because an import dialog may also split at `;` and at tabs.
    writer = csv.writer(output, quoting=csv.QUOTE_ALL)
    writer.writerow(header)
    writer.writerows(map(_inert, row) for row in rows)
    return _BYTE_ORDER_MARK + output.getvalue()


def _inert(text: str) -> str:
    cell = "\n".join(printable(line.expandtabs(4)) for line in text.splitlines())
    if _FORMULA.match(cell) or _CHANGED_AS_A_NUMBER.fullmatch(cell):
        cell = f"'{cell}"
    # Excel spills the rest of a longer cell into new cells, where it could start a formula. It counts in UTF-16.
    units = cell.encode("utf-16-le")
    if len(units) > 2 * limits.SPREADSHEET_CELL_CHARACTERS:
        room = limits.SPREADSHEET_CELL_CHARACTERS - len(_CUT_SHORT)
        cell = units[: 2 * room].decode("utf-16-le", "ignore") + _CUT_SHORT
    return cell
