"""Chooses the line for each review comment from a local diff, because GitHub serves none for a large pull request."""

import os
import posixpath
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Literal, NamedTuple

from markharness_hooks.git.repository import Repository
from markharness_hooks.github.subjects import MOST_REVIEW_COMMENTS, Subject, subjects_of
from markharness_hooks.model.errors import CannotCheck
from markharness_hooks.model.payloads.action import Anchor
from markharness_hooks.model.payloads.impact import ImpactReport

_HUNK = re.compile(rb"(?m)^@@ -(\d+)(?:,\d+)? \+(\d+)(?:,(\d+))? @@")


class _Blobs(NamedTuple):
    before: str
    after: str


def anchors_of(repository: Repository, impacts: Sequence[ImpactReport]) -> list[Anchor]:
    subjects = [subject for subject in subjects_of(impacts) if subject.open]
    if not subjects or not impacts[0]["merge_base"]:
        return []
    try:
        changed = _changed_files(repository, impacts[0]["merge_base"], impacts[0]["head_commit"])
        found = (_anchor(repository, subject, changed) for subject in subjects)
        return list(islice(filter(None, found), MOST_REVIEW_COMMENTS))
    except CannotCheck:
        return []  # Finding renames reads blobs that a partial clone may not get. That must not cost the comment.


def _anchor(repository: Repository, subject: Subject, changed: dict[str, _Blobs]) -> Anchor | None:
    for path, start in _homes(subject):
        found = _first_changed_line(repository, changed[path], start) if path in changed else None
        if found:
            side, line = found
            return {"key": subject.key, "path": path, "side": side, "line": line}
    return None


def _homes(subject: Subject) -> Iterator[tuple[str, int]]:
    """The files that can hold the change, each with the line at which the subject starts."""
    requirement, case = subject.open[0]
    if requirement["change"]:
        source = requirement["source_text"]
        if source and source["path"]:
            yield source["path"], source["line"] or 1
        yield requirement["path"], 1
    else:
        yield case["path"], case.get("line", 1)
        yield posixpath.normpath(f"{case['path']}/../../behavior.yml"), 1


def _changed_files(repository: Repository, base: str, head: str) -> dict[str, _Blobs]:
    """With renames found, as GitHub does: the unedited lines of a moved file are not in its diff."""
    fields = iter(os.fsdecode(repository.run("diff-tree", "-r", "-z", "-M", base, head, "--")).split("\0")[:-1])
    changed = {}
    for header in fields:
        *_, before, after, status = header.split()
        path = next(fields)
        changed[next(fields) if status.startswith("R") else path] = _Blobs(before, after)
    return {path: blobs for path, blobs in changed.items() if blobs.after.strip("0")}


def _first_changed_line(
    repository: Repository, blobs: _Blobs, start: int
) -> tuple[Literal["LEFT", "RIGHT"], int] | None:
    if not blobs.before.strip("0"):
        return "RIGHT", start
    options = ("--unified=0", "--inter-hunk-context=0", "--diff-algorithm=myers", "--no-ext-diff", "--no-color")
    for old, new, length in _HUNK.findall(repository.run("diff", *options, *blobs)):
        added = int(length or 1)
        if added and int(new) + added > start:
            return "RIGHT", max(int(new), start)
        if not added and int(new) + 1 >= start + (start > 1):  # What went just above a node was not part of it.
            return "LEFT", int(old)
    return None
