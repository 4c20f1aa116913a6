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

_HUNK = re.compile(rb"(?m)^@@ -(?P<old>\d+)(?:,\d+)? \+(?P<new>\d+)(?:,(?P<added>\d+))? @@")


class _Blobs(NamedTuple):
    before: str | None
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
    for path, start in _files_of(subject):
        found = _first_changed_line(repository, changed[path], start) if path in changed else None
        if found:
            side, line = found
            return {"key": subject.key, "path": path, "side": side, "line": line}
    return None


def _files_of(subject: Subject) -> Iterator[tuple[str, int]]:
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
    listing = os.fsdecode(repository.run("diff-tree", "-r", "-z", "-M", base, head, "--"))
    fields = filter(None, listing.split("\0"))
    changed = {}
    for header in fields:
        *_, before, after, status = header.split()
        path = next(fields)
        if status.startswith("R"):
            path = next(fields)
        if status != "D":
            changed[path] = _Blobs(None if status == "A" else before, after)
    return changed


def _first_changed_line(
    repository: Repository, blobs: _Blobs, start: int
) -> tuple[Literal["LEFT", "RIGHT"], int] | None:
    if blobs.before is None:
        return "RIGHT", start
    options = ("--unified=0", "--inter-hunk-context=0", "--diff-algorithm=myers", "--no-ext-diff", "--no-color")
    for hunk in _HUNK.finditer(repository.run("diff", *options, blobs.before, blobs.after)):
        new_line = int(hunk["new"])
        added = int(hunk["added"] or 1)
        if added and new_line + added > start:
            return "RIGHT", max(new_line, start)
        # Lines were removed below `new_line`. Those just above the subject were no part of it.
        if not added and (start == 1 or new_line >= start):
            return "LEFT", int(hunk["old"])
    return None
