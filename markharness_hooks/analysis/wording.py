"""What exactly changed in a requirement or a case, as plain values for the reports."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, TypeVar

from markharness_hooks.analysis.alignment import Side
from markharness_hooks.knowledge.content import node_content
from markharness_hooks.knowledge.entities import Case, Entity
from markharness_hooks.knowledge.snapshot import Snapshot
from markharness_hooks.knowledge.sources import Sources
from markharness_hooks.text import collapsed, counted, shared_start, shortened

_LONGEST_VALUE = 4000
_MOST_PASSAGES = 10
# difflib is quadratic at worst. Past this, the middle of two texts counts as one replacement.
_MOST_ITEMS_ALIGNED = 2000

_Item = TypeVar("_Item")


def requirement_differences(project: Snapshot, requirement: Entity, change: Side) -> list[dict[str, str | None]]:
    """Each field that differs, with its wording before and after."""
    earlier, old = change.comparison.before, change.before
    assert not isinstance(old, Case)
    if old and old.is_external and requirement.is_external:
        was, now = earlier.source_text(old), project.source_text(requirement)
        if was.oid and now.oid and was.oid != now.oid and not (was.node and now.node):
            return _passages(project.library.sources, was.oid, now.oid)
    before, after = wording_of(earlier, old) if old else {}, wording_of(project, requirement)
    return [
        _difference(name, before.get(name), after.get(name))
        for name in {**after, **before}
        if collapsed(before.get(name, "")) != collapsed(after.get(name, "")) and (old or name not in ("source", "type"))
    ]


def wording_of(project: Snapshot, requirement: Entity) -> dict[str, str]:
    """The fields that count, as text."""
    ignored = project.config.ignore_fields
    if not requirement.is_external:
        fields = requirement.fields.items()
        return {name: _as_text(value) for name, value in fields if name not in ("id", "uid", *ignored)}
    source = project.source_text(requirement)
    if source.node is None or source.oid is None:
        state = {"source file": "missing"} if source.oid is None else {}
        return {"source": "external", "source_key": requirement.fields.get("source_key", ""), **state}
    tag, node_fields, relations = node_content(project.library.sources.node(source.oid, source.node), ignored)
    wording = {"source": "external", "type": tag}
    for name, value in (*node_fields, *(("RELATIONS", relation) for relation in relations)):
        wording[name] = f"{wording[name].rstrip()}\n{value}" if name in wording else value
    return wording


def step_differences(case: Case, change: Side) -> list[dict[str, Any]]:
    """The steps and results that were removed or added, in order."""
    assert not isinstance(change.before, Entity)
    before, after = _lines(change.before) if change.before else [], _lines(case)
    found = []
    for gone, come in differing_runs([line[1:] for line in before], [line[1:] for line in after]):
        for what, lines in (("removed", before[gone]), ("added", after[come])):
            found += [
                {"change": what, "phase": phase, "kind": kind, "text": shortened(text, _LONGEST_VALUE)}
                for phase, kind, text in lines
            ]
    return found


def differing_runs(before: Sequence[_Item], after: Sequence[_Item]) -> Iterator[tuple[slice, slice]]:
    """Each stretch of `before` that gave way to a stretch of `after`. Either may be empty."""
    start = shared_start(before, after)
    tail = shared_start(before[start:][::-1], after[start:][::-1])
    gone, come = before[start : len(before) - tail], after[start : len(after) - tail]
    if len(gone) + len(come) > _MOST_ITEMS_ALIGNED or set(gone).isdisjoint(come):
        if gone or come:
            yield slice(start, start + len(gone)), slice(start, start + len(come))
        return
    import difflib

    for operation, a, b, c, d in difflib.SequenceMatcher(None, gone, come, autojunk=False).get_opcodes():
        if operation != "equal":
            yield slice(start + a, start + b), slice(start + c, start + d)


def _lines(case: Case) -> list[tuple[int, str, str]]:
    return [
        (number, kind, text)
        for number, phase in enumerate(case.phases, 1)
        for kind, texts in (("step", phase["steps"]), ("result", phase["results"]))
        for text in texts
    ]


@lru_cache(16)
def _passages(sources: Sources, old_oid: str, new_oid: str) -> list[dict[str, str | None]]:
    old, new = sources.content(old_oid), sources.content(new_oid)
    if old is None or new is None or b"\0" in old or b"\0" in new:
        return [_difference("binary or very large file", f"blob {old_oid}", f"blob {new_oid}")]
    before, after = (data.decode("utf-8-sig", "replace").replace("\r\n", "\n").split("\n") for data in (old, new))
    runs = list(differing_runs(before, after))
    found = [
        _difference(f"line {come.start + 1}", "\n".join(before[gone]), "\n".join(after[come]))
        for gone, come in runs[:_MOST_PASSAGES]
    ]
    if len(runs) > _MOST_PASSAGES:
        found.append(_difference(f"and {counted(len(runs) - _MOST_PASSAGES, 'more passage')}", None, None))
    return found or [_difference("line ends or byte order mark", None, None)]


def _difference(field: str, before: str | None, after: str | None) -> dict[str, str | None]:
    old, new = (shortened(text.strip("\n"), _LONGEST_VALUE) if text else None for text in (before, after))
    return {"field": field, "before": old, "after": new}


def _as_text(value: Any) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value or "")
