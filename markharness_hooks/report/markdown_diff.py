"""Changed wording and steps as `diff` blocks, which GitHub colours but does not wrap."""

import textwrap
from collections.abc import Iterable, Iterator

from markharness_hooks.analysis.wording import differing_runs
from markharness_hooks.report.impact.notes import Report
from markharness_hooks.report.markdown import code_block

_WIDTH = 96


def wording_diff(differences: Iterable[Report]) -> str:
    lines = []
    for difference in differences:
        lines.append(f"@@ {difference['field']} @@")
        before, after = _lines(difference["before"]), _lines(difference["after"])
        for number, (gone, come) in enumerate(differing_runs(before, after)):
            lines += ["  ..."] if number else []
            lines += [*_signed("-", before[gone]), *_signed("+", after[come])]
    return code_block("\n".join(lines), "diff")


def steps_diff(differences: Iterable[Report]) -> str:
    lines: list[str] = []
    for each in differences:
        lines += _signed("+" if each["change"] == "added" else "-", f"{each['kind']}: {each['text']}".splitlines())
    return code_block("\n".join(lines), "diff")


def _lines(text: str | None) -> list[str]:
    return text.split("\n") if text else []


def _signed(sign: str, lines: Iterable[str]) -> Iterator[str]:
    for line in lines:
        yield from (f"{sign} {part}" for part in textwrap.wrap(line, _WIDTH, break_on_hyphens=False) or [""])
