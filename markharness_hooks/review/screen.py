"""Draws a pair: the requirement's wording beside the case's steps or code.

Repository text enters only as `Text`, through `_inert`, so it is read neither as markup nor as terminal codes.
"""

import textwrap
import unicodedata
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

from markharness_hooks.analysis.alignment import Pair, Side
from markharness_hooks.analysis.leftovers import leftovers_of
from markharness_hooks.analysis.wording import compared_steps, compared_wording
from markharness_hooks.model.cases import Case
from markharness_hooks.model.requirements import Requirement
from markharness_hooks.project.snapshot import Snapshot
from markharness_hooks.report.word_diff import Marked, marked_words
from markharness_hooks.review.open_pairs import OpenPair
from markharness_hooks.text import abbreviated, counted, printable, quoted

_NARROWEST_FOR_COLUMNS = 76
_LONGEST_UNFOLDED_RUN = 60
_KEPT_AT_EACH_END = 20
_SIGNS = {"removed": "-", "added": "+", "kept": " "}
_COLOURS = {"removed": "red", "added": "green", "kept": ""}
# The heading of a side already says these.
_FIELDS_IN_HEADING = ("source", "type", "label", "TITLE")


class _Row(NamedTuple):
    change: str  # A key of `_SIGNS`.
    text: Text


class _Column(NamedTuple):
    """One side of a pair."""

    name: str
    change: Side[Requirement] | Side[Case] | None
    about: list[str]
    rows: list[_Row]


class Screen:
    def __init__(self, colour: bool) -> None:
        self._console = Console(color_system="standard" if colour else None, markup=False, highlight=False, emoji=False)
        # Whether the last thing shown had unchanged lines left out.
        self.has_folded = False

    def say(self, text: str, style: str = "") -> None:
        self._console.print(_inert(text, style))

    def ask(self, question: str, answers: dict[str, str]) -> str:
        """One of the keys of `answers`. The end of input is an interruption."""
        self._console.print()
        self._console.print(self._menu(answers))
        while True:
            try:
                typed = self._console.input(Text(f"{question} ", "bold"))
            except EOFError:
                raise KeyboardInterrupt from None
            except UnicodeDecodeError:
                typed = ""
            # A Japanese input method types full-width letters.
            key = unicodedata.normalize("NFKC", typed).strip().lower()
            if key in answers:
                return key
            self.say(f"Type one of {', '.join(answers)}, then Enter.")

    def show_pair(self, each: OpenPair, number: int, total: int, *, in_full: bool) -> None:
        pair = each.pair_with_changes()
        title = f"Pair {number} of {total}"
        if each.project.root:
            title += f" in {each.project.root}"
        if each.last_agreement:
            title += f", last in agreement at {abbreviated(each.last_agreement.commit)}"
        self._heading(title)
        self.has_folded = False
        left = self._drawn(_requirement_column(each.project, pair), in_full)
        right = self._drawn(_case_column(pair), in_full)
        if self._console.width < _NARROWEST_FOR_COLUMNS:
            self._console.print(Group(left, Text(), right))
        else:
            columns = Table.grid(expand=True, padding=(0, 3))
            columns.add_column(ratio=1, overflow="fold")
            columns.add_column(ratio=1, overflow="fold")
            columns.add_row(left, right)
            self._console.print(columns)
        self._show_leftovers(each.project, pair)
        void = pair.last_void
        if void:
            self.say(f"\nThe review in {abbreviated(void.commit.id)} is void: {void.void_reason}.", "yellow")
        if each.obstacle:
            self.say(f"\nThis pair cannot be confirmed: {each.obstacle.cause}; {each.obstacle.remedy}.", "yellow")

    def show_cases(self, pairs: Sequence[OpenPair]) -> None:
        for each in pairs:
            pair = each.pair_with_changes()
            self._heading(f"Also for {pair.requirement.id}")
            self._console.print(self._drawn(_case_column(pair), in_full=False))
            self._show_leftovers(each.project, pair)

    def _show_leftovers(self, project: Snapshot, pair: Pair) -> None:
        for leftover in leftovers_of(project, pair):
            place = f"{leftover.path}:{leftover.line}" if leftover.line else leftover.path
            self.say(f"\nThe {leftover.side} still says {quoted(leftover.value)}, at {printable(place)}:", "yellow")
            self.say(f"  {leftover.text}")

    def _heading(self, title: str) -> None:
        self._console.print()
        self._console.rule(_inert(title, "bold"), align="left", style="dim")

    def _menu(self, answers: dict[str, str]) -> RenderableType:
        lines: list[Text] = []
        for key, meaning in answers.items():
            item = Text.assemble((f"[{key}]", "bold cyan"), f" {meaning}")
            if lines and len(lines[-1]) + 2 + len(item) <= self._console.width:
                lines[-1] += Text("  ") + item
            else:
                lines.append(item)
        return Group(*lines)

    def _drawn(self, column: _Column, in_full: bool) -> RenderableType:
        rows = column.rows if in_full else _folded(column.rows)
        if len(rows) < len(column.rows):
            self.has_folded = True
        body = Table.grid(padding=(0, 1))
        body.add_column(width=1)
        body.add_column(overflow="fold")
        for row in rows:
            body.add_row(Text(_SIGNS[row.change], _COLOURS[row.change]), row.text)
        heading = Text.assemble(_inert(column.name, "bold"), " ", _state(column.change), overflow="fold")
        return Group(heading, *(_inert(line) for line in column.about if line), Text(), body)


def _state(change: Side[Requirement] | Side[Case] | None) -> Text:
    if change is None:
        return Text("(unchanged)")
    return Text("(new)" if change.is_new else "(changed)", "yellow")


def _requirement_column(project: Snapshot, pair: Pair) -> _Column:
    requirement, change = pair.requirement, pair.requirement_change
    about = [requirement.title or ""]
    source = requirement.source_place
    if source and source.line:
        about.append(f"{source.path}:{source.line}")
    elif source:
        about.append(f"{source.path} (the whole file counts: {source.whole_file_reason})")
    if change and change.text_from:
        about.append(f"It now has the text that {change.text_from.id} had.")
    rows = []
    for field, before, after in compared_wording(project, requirement, change):
        if before == after and field in _FIELDS_IN_HEADING and after:
            continue
        rows.append(_Row("kept", _inert(field, "dim")))
        if before == after:
            rows += _rows("kept", [(after, False)])
        elif before and after:
            old, new = marked_words(before, after)
            rows += _rows("removed", old) + _rows("added", new)
        else:
            rows += _rows("removed", [(before, False)]) + _rows("added", [(after, False)])
    name = f"{requirement.known_as}, {requirement.id}" if requirement.known_as else requirement.id
    return _Column(name, change, about, rows)


def _case_column(pair: Pair) -> _Column:
    case, change = pair.case, pair.case_change
    steps = compared_steps(case, change)
    if case.is_tracked:
        about = [f"{case.path}:{case.line}" if case.line else case.path]
        if case.whole_file_reason:
            about.append(f"The whole file counts: {case.whole_file_reason}.")
        texts = textwrap.dedent("\n".join(step.text for step in steps)).split("\n")
        rows = [
            _Row(step.change, _inert(text, _COLOURS[step.change])) for step, text in zip(steps, texts, strict=False)
        ]
        return _Column(case.id.partition("::")[2] or case.title, change, about, rows)
    has_phases = any(step.phase > 1 for step in steps)
    rows = []
    for (phase, kind), group in groupby(steps, key=lambda step: (step.phase, step.kind)):
        label = f"phase {phase}: {kind}s" if has_phases else f"{kind}s"
        rows.append(_Row("kept", Text(label, "dim")))
        for step in group:
            rows += _rows(step.change, [(step.text, False)])
    return _Column(case.id, change, [case.title], rows)


def _rows(change: str, pieces: Marked) -> list[_Row]:
    text = Text(style=_COLOURS[change])
    for piece, differs in pieces:
        text.append(_inert(piece, "bold underline" if differs else ""))
    if not text:
        return []
    return [_Row(change, line) for line in text.split("\n")]


def _folded(rows: list[_Row]) -> list[_Row]:
    """Without the middle of each long run of unchanged lines. A change is never left out."""
    kept = []
    for change, group in groupby(rows, key=lambda row: row.change):
        run = list(group)
        if change == "kept" and len(run) > _LONGEST_UNFOLDED_RUN:
            hidden = counted(len(run) - 2 * _KEPT_AT_EACH_END, "unchanged line")
            run[_KEPT_AT_EACH_END:-_KEPT_AT_EACH_END] = [_Row("kept", Text(f"... {hidden} ...", "dim"))]
        kept += run
    return kept


def _inert(text: str, style: str = "") -> Text:
    lines = text.replace("\t", "    ").split("\n")
    return Text("\n".join(map(printable, lines)), style, overflow="fold")
