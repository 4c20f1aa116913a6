"""Draws a pair: the requirement's wording beside the case's steps.

Repository text enters only as `Text`, through `_inert`, so it is read neither as markup nor as terminal codes.
"""

from collections.abc import Iterable, Iterator, Sequence

from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

from markharness_hooks.analysis.alignment import Side
from markharness_hooks.analysis.wording import compared_steps, compared_wording
from markharness_hooks.model.cases import Case
from markharness_hooks.model.requirements import Requirement
from markharness_hooks.report.word_diff import Marked, marked_words
from markharness_hooks.review.open_pairs import OpenPair
from markharness_hooks.text import abbreviated, printable

_NARROWEST_FOR_COLUMNS = 76
_MARKS = {"removed": ("-", "red"), "added": ("+", "green"), "kept": (" ", "")}

_Row = tuple[Text, Text]


class Screen:
    def __init__(self, colour: bool) -> None:
        self._console = Console(color_system="standard" if colour else None, markup=False, highlight=False, emoji=False)

    def say(self, text: str, style: str = "") -> None:
        self._console.print(_inert(text, style))

    def ask(self, question: str, answers: dict[str, str]) -> str:
        """One of the keys of `answers`. The end of input is an interruption."""
        import unicodedata

        self._console.print()
        menu = [Text()]
        for key, meaning in answers.items():
            item = Text.assemble((f"[{key}]", "bold cyan"), f" {meaning}")
            if menu[-1] and len(menu[-1]) + 2 + len(item) > self._console.width:
                menu.append(Text())
            menu[-1] += Text("  " if menu[-1] else "") + item
        self._console.print(Group(*menu))
        while True:
            try:
                typed = self._console.input(Text(f"{question} ", "bold"))
            except EOFError:
                raise KeyboardInterrupt from None
            except UnicodeDecodeError:
                typed = ""
            # A Japanese input method types full-width letters.
            if (key := unicodedata.normalize("NFKC", typed).strip().lower()) in answers:
                return key
            self.say(f"Type one of {', '.join(answers)}, then Enter.")

    def show_pair(self, each: OpenPair, number: int, total: int) -> None:
        self._heading(f"Pair {number} of {total}" + (f" in {each.project.root}" if each.project.root else ""))
        sides = (_requirement(each), _case(each))
        if self._console.width < _NARROWEST_FOR_COLUMNS:
            self._console.print(Group(sides[0], Text(), sides[1]))
        else:
            columns = Table.grid(expand=True, padding=(0, 3))
            for _ in sides:
                columns.add_column(ratio=1, overflow="fold")
            columns.add_row(*sides)
            self._console.print(columns)
        if void := each.pair.last_void:
            self.say(f"\nThe review in {abbreviated(void.commit.id)} is void: {void.void_reason}.", "yellow")
        if each.obstacle:
            self.say(f"\nThis pair cannot be confirmed: {each.obstacle.cause}; {each.obstacle.remedy}.", "yellow")

    def show_cases(self, pairs: Sequence[OpenPair]) -> None:
        for each in pairs:
            self._heading(f"Also for {each.pair.requirement.id}")
            self._console.print(_case(each))

    def _heading(self, title: str) -> None:
        self._console.print()
        self._console.rule(_inert(title, "bold"), align="left", style="dim")


def _requirement(each: OpenPair) -> RenderableType:
    project, requirement, change = each.project, each.pair.requirement, each.pair.requirement_change
    about = requirement.title or ""
    source = requirement.source_place
    if source:
        where = f":{source.line}" if source.line else f" (the whole file counts: {source.whole_file_reason})"
        about = f"{about}\n{source.path}{where}".strip()
    rows: list[_Row] = []
    for field, before, after in compared_wording(project, requirement, change):
        if before == after and field in ("source", "type", "label", "TITLE") and after:
            continue
        rows.append((Text(), _inert(field, "dim")))
        if before == after:
            rows += _rows("kept", [(after, False)])
        else:
            old, new = marked_words(before, after) if before and after else ([(before, False)], [(after, False)])
            rows += [*_rows("removed", old), *_rows("added", new)]
    return _side(requirement.id, change, about, rows)


def _case(each: OpenPair) -> RenderableType:
    case, change = each.pair.case, each.pair.case_change
    rows: list[_Row] = []
    section = None
    for step in compared_steps(case, change):
        if section != (section := (step.phase, step.kind)):
            phase = f"phase {step.phase}: " if case.lines[-1].phase > 1 else ""
            rows.append((Text(), Text(f"{phase}{step.kind}s", "dim")))
        rows += _rows(step.change, [(step.text, False)])
    return _side(case.id, change, case.title, rows)


def _side(name: str, change: Side[Requirement] | Side[Case] | None, about: str, rows: Iterable[_Row]) -> RenderableType:
    state = "unchanged" if change is None else "new" if change.is_new else "changed"
    body = Table.grid(padding=(0, 1))
    body.add_column(width=1)
    body.add_column(overflow="fold")
    for row in rows:
        body.add_row(*row)
    heading = Text.assemble(_inert(name, "bold"), (f" ({state})", "yellow" if change else ""), overflow="fold")
    return Group(heading, _inert(about), Text(), body)


def _rows(change: str, pieces: Marked) -> Iterator[_Row]:
    sign, colour = _MARKS[change]
    text = Text.assemble(
        *(_inert(piece, "bold underline" if differs else "") for piece, differs in pieces), style=colour
    )
    if text:
        yield from ((Text(sign, colour), line) for line in text.split("\n"))


def _inert(text: str, style: str = "") -> Text:
    lines = text.replace("\t", "    ").split("\n")
    return Text("\n".join(map(printable, lines)), style, overflow="fold")
