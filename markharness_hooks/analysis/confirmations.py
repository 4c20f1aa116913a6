"""Follows each trailer of a range through the commits after it, to see whether it still stands."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from markharness_hooks.analysis.changes import Comparison
from markharness_hooks.analysis.targets import Outcome, Rejection, Review, resolve, settle
from markharness_hooks.formats.trailers import Message, Trailer, Uncounted
from markharness_hooks.git.ranges import Commit
from markharness_hooks.text import abbreviated


class CommitFacts(NamedTuple):
    """All that alignment needs of one commit. It never depends on the range, so it can be cached."""

    outcomes: Sequence[Outcome]  # One for each trailer.
    changed_uids: Sequence[Collection[str]]  # One collection for each parent.
    unreadable: Mapping[str, str]  # The files that it broke, each with the cause.


class Confirmation(NamedTuple):
    commit: Commit
    trailer: Trailer
    review: Review
    # The first commit that changed a side. For a seal that does not fit, it is the trailer's own.
    voided_by: Commit | None = None
    void_reason: str | None = None


class Rejected(NamedTuple):
    commit: Commit
    trailer: Trailer
    rejection: Rejection


class Ledger(NamedTuple):
    """Every trailer of a range that concerns one project, oldest first."""

    confirmations: list[Confirmation]
    rejected: list[Rejected]
    uncounted: list[tuple[Commit, Uncounted]]


def commit_facts(message: Message, with_parents: Sequence[Comparison]) -> CommitFacts:
    changed = [comparison.changed_uids() for comparison in with_parents]
    own_changes = set(changed[0]) if len(with_parents) == 1 else ()
    first = with_parents[0]
    return CommitFacts(
        [resolve(trailer, first.after, own_changes) for trailer in message.trailers],
        changed,
        {
            path: problem.message
            for path, problem in first.unreadable_after.items()
            if not any(path not in c.unreadable_after or path in c.unreadable_before for c in with_parents)
        },
    )


def ledger_of(
    root: str,
    commits: Sequence[Commit],
    messages: Mapping[str, Message],
    facts: Mapping[str, Mapping[str, CommitFacts]],
    seal_required: bool,
) -> Ledger:
    """`facts` holds each commit's facts for each project's root."""
    ledger = Ledger([], [], [])
    later = _LaterChanges(commits, facts[root])
    for commit in commits:
        ledger.uncounted.extend((commit, line) for line in messages[commit.id].uncounted)
        for number, trailer in enumerate(messages[commit.id].trailers):
            owner, outcome = settle({each: facts[each][commit.id].outcomes[number] for each in facts})
            if owner not in (root, None):
                continue
            if isinstance(outcome, Rejection):
                ledger.rejected.append(Rejected(commit, trailer, outcome))
            elif seal_required and not trailer.seal:
                ledger.rejected.append(Rejected(commit, trailer, UNSEALED))
            elif is_broken_seal(trailer, outcome):
                ledger.confirmations.append(Confirmation(commit, trailer, outcome, commit, BROKEN_SEAL))
            else:
                ledger.confirmations.append(Confirmation(commit, trailer, outcome, *later.first(commit, outcome)))
    return ledger


UNSEALED = Rejection(
    "it has no seal, and the project sets `seal: required`",
    "confirm the pair with `markharness-hooks review`",
)
BROKEN_SEAL = "its seal was made for other text, as happens when a rebase, amend or squash changes a side"


def is_broken_seal(trailer: Trailer, review: Review) -> bool:
    return trailer.seal is not None and trailer.seal != review.seal


class _LaterChanges:
    """A side keeps its content in every descendant exactly if no parent-to-child step among them changes it."""

    def __init__(self, commits: Sequence[Commit], facts: Mapping[str, CommitFacts]) -> None:
        self._bit: dict[str, int] = {}
        # For each UID, the steps that change it: the child, and the trailer commits that its parent is or follows.
        self._steps: dict[str, list[tuple[int, Commit, int]]] = defaultdict(list)
        follows: dict[str, int] = {}
        for order, commit in enumerate(commits):
            mask = 0
            if facts[commit.id].outcomes:
                mask = self._bit[commit.id] = 1 << len(self._bit)
            for parent, uids in zip(commit.parents, facts[commit.id].changed_uids, strict=False):
                if inherited := follows.get(parent):
                    mask |= inherited
                    for uid in uids:
                        self._steps[uid].append((order, commit, inherited))
            follows[commit.id] = mask

    def first(self, commit: Commit, review: Review) -> tuple[Commit | None, str | None]:
        bit = self._bit[commit.id]
        found = []
        for side, uid in (("requirement", review.requirement_uid), ("case", review.scenario_uid)):
            steps = (step for step in self._steps.get(uid, ()) if step[2] & bit)
            if step := next(steps, None):
                found.append((step[0], side, step[1]))
        if not found:
            return None, None
        _, side, voiding = min(found)
        return voiding, f"the {side} changed in {abbreviated(voiding.id)}"
