"""What exactly changed in a requirement or a case, as plain values for the reports."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from markharness_hooks.analysis.alignment import Side
from markharness_hooks.model.cases import Case
from markharness_hooks.model.requirements import Requirement
from markharness_hooks.project.snapshot import Snapshot
from markharness_hooks.project.sources import Sources
from markharness_hooks.text import collapsed, counted, shared_start, shortened

_LONGEST_VALUE = 4000
_LEAD_IN = 200
_MOST_PASSAGES = 10
# difflib is quadratic at worst. Past this, the middle of two texts counts as one replacement.
_MOST_ITEMS_ALIGNED = 2000

_Item = TypeVar("_Item")


class ComparedField(NamedTuple):
    """`before` equals `after` unless they differ in more than white space. What is absent is empty."""

    field: str
    before: str
    after: str


class ComparedStep(NamedTuple):
    change: str  # "kept", "removed" or "added".
    phase: int
    kind: str
    text: str


def requirement_differences(
    project: Snapshot, requirement: Requirement, change: Side[Requirement]
) -> list[dict[str, str | None]]:
    """Each field that differs, with its wording before and after."""
    if blobs := _whole_files(project, requirement, change):
        return _first_passages(project.library.sources, *blobs)
    return [_difference(*each) for each in compared_wording(project, requirement, change) if each.before != each.after]


def compared_wording(
    project: Snapshot, requirement: Requirement, change: Side[Requirement] | None
) -> list[ComparedField]:
    """Every field that counts, at full length. Where a whole file counts, the passages that differ."""
    if change and (blobs := _whole_files(project, requirement, change)):
        return _passages(project.library.sources, *blobs)
    before = after = requirement.wording
    if change and change.before:
        before = change.before.wording
    elif change:
        before = {name: after[name] for name in ("source", "type") if name in after}
    texts = ((name, before.get(name, "").strip("\n"), after.get(name, "").strip("\n")) for name in {**after, **before})
    return [
        ComparedField(name, new if old == new or collapsed(old) == collapsed(new) else old, new)
        for name, old, new in texts
        if old or new
    ]


def step_differences(case: Case, change: Side[Case]) -> list[dict[str, Any]]:
    """The steps and results that were removed or added, in order."""
    return [
        {"change": step.change, "phase": step.phase, "kind": step.kind, "text": shortened(step.text, _LONGEST_VALUE)}
        for step in compared_steps(case, change)
        if step.change != "kept"
    ]


def compared_steps(case: Case, change: Side[Case] | None) -> list[ComparedStep]:
    """Every step and result, with the removed ones where they stood."""
    before = after = _lines(case)
    if change:
        before = _lines(change.before) if isinstance(change.before, Case) else []
    found, end = [], 0
    for gone, come in differing_runs([line[1:] for line in before], [line[1:] for line in after]):
        for what, lines in (("kept", after[end : come.start]), ("removed", before[gone]), ("added", after[come])):
            found += [ComparedStep(what, *line) for line in lines]
        end = come.stop
    return found + [ComparedStep("kept", *line) for line in after[end:]]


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
    return [(line.phase, line.kind, line.text) for line in case.lines]


def _whole_files(project: Snapshot, requirement: Requirement, change: Side[Requirement]) -> tuple[str, str] | None:
    """The two blobs, if the source text is a whole file on either side and they differ."""
    was, now = change.before.source_place if change.before else None, requirement.source_place
    if was and now and was.oid and now.oid and was.oid != now.oid and not (was.line and now.line):
        return was.oid, now.oid
    return None


@lru_cache(16)
def _passages(sources: Sources, old_oid: str, new_oid: str) -> list[ComparedField]:
    old, new = sources.content(old_oid), sources.content(new_oid)
    if old is None or new is None or b"\0" in old or b"\0" in new:
        return [ComparedField("binary or very large file", f"blob {old_oid}", f"blob {new_oid}")]
    before, after = (data.decode("utf-8-sig", "replace").replace("\r\n", "\n").split("\n") for data in (old, new))
    found = [
        ComparedField(f"line {come.start + 1}", *("\n".join(run).strip("\n") for run in (before[gone], after[come])))
        for gone, come in differing_runs(before, after)
    ]
    return found or [ComparedField("line ends or byte order mark", "", "")]


@lru_cache(16)
def _first_passages(sources: Sources, old_oid: str, new_oid: str) -> list[dict[str, str | None]]:
    passages = _passages(sources, old_oid, new_oid)
    found = [_difference(*passage) for passage in passages[:_MOST_PASSAGES]]
    if len(passages) > _MOST_PASSAGES:
        found.append(_difference(f"and {counted(len(passages) - _MOST_PASSAGES, 'more passage')}", "", ""))
    return found


def _difference(field: str, before: str, after: str) -> dict[str, str | None]:
    """Long texts lose their common start first, or the cut could hide the very change."""
    if max(len(before), len(after)) > _LONGEST_VALUE and (skip := shared_start(before, after) - _LEAD_IN) > 0:
        before, after = f"...{before[skip:]}", f"...{after[skip:]}"
    old, new = (shortened(text, _LONGEST_VALUE) or None for text in (before, after))
    return {"field": field, "before": old, "after": new}
