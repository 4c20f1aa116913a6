"""Gives each matched element the values of its entry, in the form in which files store them."""

from collections.abc import Iterator
from typing import Any

from markharness_hooks.authoring.elements import Element, Tree
from markharness_hooks.authoring.intent.declaration import ELEMENTS, INTENT_KEYS
from markharness_hooks.authoring.intent.entries import MISSING, IntentEntry
from markharness_hooks.authoring.intent.references import References
from markharness_hooks.authoring.working_copy import WorkingCopy
from markharness_hooks.formats.knowledge.records import SOURCE_FIELDS, STEP
from markharness_hooks.model.problems import Problem
from markharness_hooks.text import listed, quoted

_PROSE = ("description", "implementation_note")
_NEEDED = {"requirement": ("source",), "behavior": ("description",), "scenario": ("description", "phases")}
_EMPTY_AT_CREATION: dict[str, dict[str, Any]] = {
    "requirement": {"axis": []},
    "feature": {"requirement_uids": [], "axis": []},
    "behavior": {"axis": [], "procedures": {}},
    "scenario": {},
}
_NOT_VALUES = ("key", "uid", "id", "behaviors", "scenarios", "contributes_to")


def apply_values(entries: list[IntentEntry], tree: Tree, copy: WorkingCopy) -> list[Problem]:
    references = References(entries, tree, copy)
    problems: list[Problem] = []
    for entry in entries:
        values = _stored_form(entry.given)
        found = list(references.resolve(entry, values))
        element = entry.element
        if entry.kind == "requirement":
            found += _source_problems(entry, values, references)
        if element and element.stored is None:
            found += _missing(entry, _NEEDED.get(entry.kind, ()), f"a new {entry.kind}")
            _set(element, _defaults(element, values) | values)
        elif element and "uid" in entry.given:
            _set(element, _after_switch(element, values) | values)
        elif element and element.uid and not found and not entry.faulty:
            found += _differences(entry, element, values)
        problems += found
    return problems


def _stored_form(given: dict[str, Any]) -> dict[str, Any]:
    values = {key: value for key, value in given.items() if key not in _NOT_VALUES}
    values.update({key: _comparable(key, values[key]) for key in _PROSE if key in values})
    if "procedures" in values:
        procedures = sorted(values["procedures"], key=lambda procedure: procedure["name"])
        values["procedures"] = {procedure["name"]: {"steps": procedure["steps"]} for procedure in procedures}
    if "phases" in values:
        values["phases"] = [
            {
                "steps": [{key: step[key] for key in STEP.fields if key in step} for step in phase["steps"]],
                "results": phase["results"],
            }
            for phase in values["phases"]
        ]
    return values


def _comparable(key: str, value: Any) -> Any:
    if value and key in _PROSE:
        return value.replace("\r\n", "\n").replace("\r", "\n").rstrip("\n") + "\n"
    return value or None


def _set(element: Element, values: dict[str, Any]) -> None:
    """A value that means the same as the stored one leaves the file alone, and an empty optional list is left out."""
    for key, value in values.items():
        if value or key in _EMPTY_AT_CREATION[element.kind]:
            if key not in element.fields or _comparable(key, element.fields[key]) != _comparable(key, value):
                element.fields[key] = value
        elif element.fields.get(key) != value:
            element.fields.pop(key, None)


def _defaults(element: Element, values: dict[str, Any]) -> dict[str, Any]:
    label = {} if values.get("source") == "external" else {"label": element.id}
    return _EMPTY_AT_CREATION[element.kind] | label


def _after_switch(element: Element, values: dict[str, Any]) -> dict[str, Any]:
    """What becomes of the other fields if a requirement changes its `source`."""
    old = element.fields.get("source")
    if old is None or values.get("source", old) == old:
        return {}
    return dict.fromkeys(SOURCE_FIELDS[old][1]) | ({"label": element.id} if old == "external" else {})


def _missing(entry: IntentEntry, keys: tuple[str, ...], whose: str) -> Iterator[Problem]:
    for key in keys:
        if not entry.mentions(key):
            help = f"add `{key}`: {ELEMENTS[entry.kind].fields[key].meaning}"
            yield entry.problem(MISSING, f"{whose} needs `{key}`", help, key)


def _source_problems(entry: IntentEntry, values: dict[str, Any], references: References) -> Iterator[Problem]:
    stored = entry.element.fields if entry.element else {}
    source = values.get("source", stored.get("source"))
    if source is None or "source" in entry.faulty:
        return
    other = "external" if source == "native" else "native"
    for key in SOURCE_FIELDS[other][1]:
        if key in values:
            code = "invalid_source_revision" if key == "source_revision" else "conflicting_existing_value"
            where = "; an external requirement's wording is in its source file" if source == "external" else ""
            help = f"remove it, or set `source: {other}`{where}"
            yield entry.problem(code, f"`{key}` is not allowed with `source: {source}`", help, key)
    if source == "external":
        if entry.element and stored.get("source") != source:
            yield from _missing(entry, SOURCE_FIELDS[source][1], "an external requirement")
        locator = values.get("source_locator", stored.get("source_locator"))
        if "source_revision" in values and locator and "source_locator" not in entry.faulty:
            yield from references.pin(entry, locator, values)


def _differences(entry: IntentEntry, element: Element, values: dict[str, Any]) -> Iterator[Problem]:
    """Without a UID, an entry that differs may mean an edit or a clash of ids, and nothing tells which."""
    wanted = values
    if element.parent is None:
        keys = ["requirement_uids" if key == "contributes_to" else key for key in ELEMENTS[entry.kind].fields]
        wanted = dict.fromkeys(key for key in keys if key not in _NOT_VALUES) | _defaults(element, values) | values
    differing = [
        INTENT_KEYS.get(key, key)
        for key, value in wanted.items()
        if _comparable(key, value) != _comparable(key, element.fields.get(key))
    ]
    if differing:
        message = f"the {entry.kind} {quoted(element.id)} exists, and differs in {listed(differing)}"
        help = f"to mean that one, add `uid: {element.uid}`; for a new one, choose another id"
        yield entry.problem("ambiguous_identity", message, help, "id")
