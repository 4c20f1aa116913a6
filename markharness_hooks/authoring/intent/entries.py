"""Reads an Intent into entries, with every problem that shows without a look at the project."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from markharness_hooks import limits
from markharness_hooks.authoring.elements import KINDS, Element
from markharness_hooks.authoring.intent.declaration import ELEMENTS, HEADER, INTENT, INTENT_KEYS
from markharness_hooks.authoring.intent.diagnostics import IGNORED_KEY, MISSPELT_KEY, location_of
from markharness_hooks.formats.knowledge.records import STEP
from markharness_hooks.formats.knowledge.shapes import ListOf, Record, Shape, is_error
from markharness_hooks.formats.knowledge.yaml_reader import read_yaml
from markharness_hooks.model.problems import Problem, Route, Unreadable
from markharness_hooks.text import listed, quoted

MISSING = "missing_required_field"
_CODES_BY_KEY = {
    "id": "invalid_slug",
    "uid": "unknown_uid",
    "source": MISSING,
    "source_revision": "invalid_source_revision",
}
_CHILDREN = {None: ("requirement", "feature"), "feature": ("behavior",), "behavior": ("scenario",)}
_LISTS_OF_ELEMENTS = {f"{kind}s" for kind in KINDS}


@dataclass(eq=False)
class IntentEntry:
    """One element as the Intent gives it. The keys in `faulty` were given too, but cannot be used."""

    kind: str
    route: Route
    parent: "IntentEntry | None"
    given: dict[str, Any] = field(default_factory=dict)
    faulty: set[str] = field(default_factory=set)
    element: Element | None = None

    def mentions(self, key: str) -> bool:
        return key in self.given or key in self.faulty

    def problem(self, code: str, message: str, help: str, *route: str | int) -> Problem:
        return Problem(code, message, help, (*self.route, *route))


def read_intent(data: bytes) -> tuple[list[IntentEntry], list[Problem]]:
    """Parents come before their children."""
    try:
        document = read_yaml(data, limits.INTENT_VALUES)
    except Unreadable as error:
        return [], [error.problem._replace(rule="invalid_format")]
    if type(document) is not dict:
        return [], list(_shape_problems(INTENT, document, ()))
    entries: list[IntentEntry] = []
    problems = [
        problem._replace(rule="invalid_format")
        if problem.route[0] in HEADER and problem.rule != IGNORED_KEY
        else problem
        for _, problem in _field_problems(INTENT, document, ())
    ]
    _read_children(document, None, entries, problems)
    return entries, problems + list(_repeats(entries))


def _read_children(
    value: dict[str, Any], parent: IntentEntry | None, entries: list[IntentEntry], problems: list[Problem]
) -> None:
    for kind in _CHILDREN.get(parent.kind if parent else None, ()):
        items = value.get(f"{kind}s")
        for position, item in enumerate(items if type(items) is list else ()):
            entry = IntentEntry(kind, (*(parent.route if parent else ()), f"{kind}s", position), parent)
            if type(item) is not dict:
                problems += _shape_problems(ELEMENTS[kind], item, entry.route)
                continue
            for key, problem in _field_problems(ELEMENTS[kind], item, entry.route):
                problems.append(problem)
                entry.faulty.update([key] if key else ())
            usable = ELEMENTS[kind].fields.keys() - entry.faulty - _LISTS_OF_ELEMENTS
            entry.given = {key: inner for key, inner in item.items() if key in usable and inner is not None}
            entries.append(entry)
            _read_children(item, entry, entries, problems)


def _field_problems(record: Record, value: dict[str, Any], route: Route) -> Iterator[tuple[str | None, Problem]]:
    """Each with the key that it makes unusable. `null` stands for a key that is left out."""
    for key in [key for key, inner in value.items() if inner is None and key in record.fields]:
        del value[key]
    meant_keys = set()
    for key, inner in value.items():
        here = (*route, key)
        if key not in record.fields:
            meant = record.meant_by(INTENT_KEYS.get(key, key), value)
            meant_keys.add(meant)
            yield meant, _unknown_key(record, here, meant)
        elif not (key in _LISTS_OF_ELEMENTS and type(inner) is list):
            for problem in _shape_problems(record.fields[key].shape, inner, here):
                yield None if problem.rule == IGNORED_KEY else key, problem
    for key, declared in record.fields.items():
        if declared.required and key not in value and key not in meant_keys:
            yield key, record.missing(key)._replace(rule=MISSING, route=(*route, key))


def _unknown_key(record: Record, route: Route, meant: str | None) -> Problem:
    """The format has unknown keys ignored. To ignore a slip, though, would lose what was meant."""
    key = quoted(str(route[-1]))
    if meant:
        return Problem(MISSPELT_KEY, f"unknown key {key}", f"did you mean `{meant}`?", route)
    return Problem(IGNORED_KEY, f"the key {key} is ignored", f"the keys here are {listed(record.fields, 12)}", route)


def _shape_problems(shape: Shape, value: Any, route: Route) -> Iterator[Problem]:
    """Walks lists and records itself, because their own checks stop after a few problems."""
    if type(value) is list and value and isinstance(shape, ListOf):
        for position, item in enumerate(value):
            yield from _shape_problems(shape.item, item, (*route, position))
    elif type(value) is dict and isinstance(shape, Record):
        problems = [problem for _, problem in _field_problems(shape, value, route)]
        yield from problems
        known = {key: inner for key, inner in value.items() if key in shape.fields}
        if shape is STEP and len(known) != 1 and all(problem.rule == IGNORED_KEY for problem in problems):
            message = "a step needs exactly one of `action` and `use`"
            yield Problem("invalid_format", message, "write `- action: TEXT` or `- use: PROCEDURE` for each", route)
    elif isinstance(value, str) and not value.strip():
        yield Problem(MISSING, "the text is blank", "write a value, or leave it out", route)
    elif found := [problem for problem in shape.problems(value) if is_error(problem)]:
        is_text = isinstance(value, str) and bool(route)
        code = _CODES_BY_KEY.get(str(route[-1])) if is_text else MISSING if value == [] and route else None
        yield found[0]._replace(rule=code or "invalid_format", route=route)
    elif route[-1] == "label" and ("\n" in value or "\r" in value):
        help = "keep it on one line, and put the rest in `description`; a `|` or `>` block needs a `-` after it"
        yield Problem("multiline_label", "the label holds a line break", help, route)


def _repeats(entries: list[IntentEntry]) -> Iterator[Problem]:
    first: dict[tuple[str, str], IntentEntry] = {}
    for entry in entries:
        for key in ("key", "uid"):
            if key in entry.given and (other := first.setdefault((key, entry.given[key]), entry)) is not entry:
                message = f"the {key} {quoted(entry.given.pop(key))} is also that of {location_of(other.route)}"
                entry.faulty.add(key)
                help = "choose another key" if key == "key" else "list each element once; a new one has no `uid`"
                yield entry.problem(f"duplicate_{key}", message, help, key)
        names = [procedure["name"] for procedure in entry.given.get("procedures", ())]
        for position, name in enumerate(names if len(set(names)) < len(names) else ()):
            if names.index(name) < position:
                message = f"the procedure {quoted(name)} is defined twice"
                yield entry.problem("duplicate_key", message, "choose another name", "procedures", position, "name")
