"""What is wrong with an Intent, under the Rust tool's codes, and where."""

from collections.abc import Sequence
from typing import NamedTuple

from markharness_hooks.formats.knowledge.yaml_errors import lines_of
from markharness_hooks.formats.knowledge.yaml_reader import spans_of
from markharness_hooks.model.errors import Refused
from markharness_hooks.model.findings import Finding, Place
from markharness_hooks.model.problems import Problem, Route
from markharness_hooks.rules import Severity
from markharness_hooks.text import counted

WHOLE_DOCUMENT = "<document>"
IGNORED_KEY, MISSPELT_KEY = "ignored_key", "misspelt_key"
_EXCERPT_REACH = 200


class Diagnostic(NamedTuple):
    location: str
    finding: Finding


class IntentRefused(Refused):
    def __init__(self, diagnostics: Sequence[Diagnostic]) -> None:
        self.diagnostics = [each for each in diagnostics if each.finding.severity is Severity.ERROR]
        super().__init__(
            f"the Intent has {counted(len(self.diagnostics), 'problem')}, so nothing was written",
            "fix the Intent; `markharness-hooks knowledge reconcile --print-template` shows its form",
            findings_of(diagnostics),
        )


def findings_of(diagnostics: Sequence[Diagnostic]) -> list[Finding]:
    return [
        finding if location == WHOLE_DOCUMENT else finding._replace(message=f"{finding.message} ({location})")
        for location, finding in diagnostics
    ]


def location_of(route: Route) -> str:
    steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in route)
    return "".join(steps).removeprefix(".") or WHOLE_DOCUMENT


def diagnose(name: str, data: bytes, problems: Sequence[Problem]) -> list[Diagnostic]:
    """In the order of the file. A problem about an absent key points at the element that lacks it."""
    if not problems:
        return []
    lines = lines_of(data)
    spans = {} if problems[0].line else spans_of(data)
    diagnostics = []
    for problem in problems:
        route = tuple(problem.route)
        while route and route not in spans:
            route = route[:-1]
        line, column, width = problem.line or 1, problem.column or 1, 1
        if route:
            line, column, width = spans[route][0 if problem.rule in (IGNORED_KEY, MISSPELT_KEY) else 1]
        text = lines[line - 1][: column + _EXCERPT_REACH] if (route or problem.line) and line <= len(lines) else ""
        place = Place(name, line, column, None, None if "\0" in text else text, width)
        severity = Severity.WARNING if problem.rule == IGNORED_KEY else Severity.ERROR
        finding = Finding(problem.rule, problem.message, problem.help, place, severity)
        diagnostics.append(Diagnostic(location_of(problem.route), finding))
    return sorted(diagnostics, key=lambda each: each.finding.place[1:3])
