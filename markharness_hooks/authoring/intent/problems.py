"""What is wrong with an Intent, under the Rust tool's codes, and where in its file."""

from collections.abc import Sequence
from typing import NamedTuple

from markharness_hooks.formats.knowledge.yaml_errors import lines_of
from markharness_hooks.formats.knowledge.yaml_reader import spans_of
from markharness_hooks.model.errors import Refused
from markharness_hooks.model.findings import Finding, Place
from markharness_hooks.model.problems import Problem, Route
from markharness_hooks.model.rules import Severity
from markharness_hooks.text import counted

WHOLE_DOCUMENT = "<document>"
IGNORED_KEY = "ignored_key"
MISSPELT_KEY = "misspelt_key"
MISSING = "missing_required_field"
_EXCERPT_REACH = 200


class IntentFile(NamedTuple):
    name: str
    data: bytes

    def locate(self, problems: Sequence[Problem]) -> list[tuple[Problem, Place]]:
        """In the order of the file. A problem about an absent key points at the element that lacks it."""
        if not problems:
            return []
        lines = lines_of(self.data)
        does_not_parse = any(problem.line for problem in problems)
        spans = {} if does_not_parse else spans_of(self.data)
        located = []
        for problem in problems:
            route = tuple(problem.route)
            while route and route not in spans:
                route = route[:-1]
            if route:
                key, value = spans[route]
                span = key if problem.rule in (IGNORED_KEY, MISSPELT_KEY) else value
                place = self._place(lines, span.line, span.column, span.width)
            elif problem.line:
                place = self._place(lines, problem.line, problem.column or 1, 1)
            else:
                place = Place(self.name, 1, 1)
            located.append((problem, place))
        return sorted(located, key=_position)

    def _place(self, lines: list[str], line: int, column: int, width: int) -> Place:
        text = lines[line - 1][: column + _EXCERPT_REACH] if line <= len(lines) else ""
        return Place(self.name, line, column, excerpt=None if "\0" in text else text, width=width)


class InvalidIntent(Refused):
    def __init__(self, located: Sequence[tuple[Problem, Place]]) -> None:
        self.errors = [(problem, place) for problem, place in located if problem.rule != IGNORED_KEY]
        super().__init__(
            f"the Intent has {counted(len(self.errors), 'problem')}, so nothing was written",
            "fix the Intent; `markharness-hooks knowledge reconcile --print-template` shows its form",
            [finding_of(problem, place) for problem, place in located],
        )


def finding_of(problem: Problem, place: Place) -> Finding:
    message = problem.message
    if problem.route:
        message += f" ({location_of(problem.route)})"
    severity = Severity.WARNING if problem.rule == IGNORED_KEY else Severity.ERROR
    return Finding(problem.rule, message, problem.help, place, severity)


def location_of(route: Route) -> str:
    """Such as `features[0].behaviors[1].id`."""
    steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in route)
    return "".join(steps).removeprefix(".") or WHOLE_DOCUMENT


def _position(located: tuple[Problem, Place]) -> tuple[int | None, int | None]:
    _, place = located
    return place.line, place.column
