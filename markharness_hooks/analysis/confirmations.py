"""Follows each trailer of a range through the commits after it, to see whether it still stands."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from markharness_hooks.analysis.changes import Comparison
from markharness_hooks.analysis.targets import Outcome, Rejection, Review, resolve, settle
from markharness_hooks.formats.trailers import Message, Trailer, Uncounted
from markharness_hooks.model.cases import Case
from markharness_hooks.model.history import Commit
from markharness_hooks.model.requirements import Requirement
from markharness_hooks.text import abbreviated


class CommitFacts(NamedTuple):
    """All that alignment needs of one commit. It never depends on the range, so it can be cached."""

    outcomes: Sequence[Outcome]  # One for each trailer.
    changed: Sequence[Collection[str]]  # For each parent, the identities whose content differs from it.
    renamed: Sequence[Mapping[str, str]]  # For each parent, the identities that gave way to others.
    unreadable: Mapping[str, str]  # The files that it broke, each with the cause.


class Confirmation(NamedTuple):
    commit: Commit
    trailer: Trailer
    review: Review
    # The identities that the pair may have by the end of the range: those of the review, and any after a rename.
    pair_keys: Sequence[tuple[str, str]]
    # The first commit that changed a side. For a seal that does not fit, it is the trailer's own.
    voided_by: Commit | None = None
    void_reason: str | None = None

    def is_of(self, requirement: Requirement, case: Case) -> bool:
        """For a pair with one of `pair_keys`. A tracked name can pass to other text, which a UID cannot."""
        if not case.is_tracked:
            return True
        return (requirement.digest, case.digest) == (self.review.requirement_digest, self.review.case_digest)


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
    changed = [comparison.changed_identities() for comparison in with_parents]
    own_changes = set(changed[0]) if len(with_parents) == 1 else ()
    first = with_parents[0]
    return CommitFacts(
        [resolve(trailer, first.after, own_changes) for trailer in message.trailers],
        changed,
        [comparison.renamed_identities() for comparison in with_parents],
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
                ledger.confirmations.append(
                    Confirmation(commit, trailer, outcome, [outcome.pair_key], commit, BROKEN_SEAL)
                )
            else:
                ledger.confirmations.append(later.follow(commit, trailer, outcome))
    return ledger


UNSEALED = Rejection(
    "it has no seal, and the project sets `seal: required`",
    "confirm the pair with `markharness-hooks review`",
)
BROKEN_SEAL = "its seal was made for other text, as happens when a rebase, amend or squash changes a side"


def is_broken_seal(trailer: Trailer, review: Review) -> bool:
    return trailer.seal is not None and trailer.seal != review.seal


class _Step(NamedTuple):
    """From a parent to its child."""

    order: int
    child: Commit
    follows: int  # The bits of the trailer commits that the parent is or descends from.


class _LaterChanges:
    """A side keeps its content in every descendant exactly if no parent-to-child step among them changes it."""

    def __init__(self, commits: Sequence[Commit], facts: Mapping[str, CommitFacts]) -> None:
        self._bits: dict[str, int] = {}
        self._changes: dict[str, list[_Step]] = defaultdict(list)
        self._renames: dict[str, list[tuple[_Step, str]]] = defaultdict(list)
        follows: dict[str, int] = {}
        for order, commit in enumerate(commits):
            own = facts[commit.id]
            follows[commit.id] = 0
            if own.outcomes:
                follows[commit.id] = self._bits[commit.id] = 1 << len(self._bits)
            for parent, changed, renamed in zip(commit.parents, own.changed, own.renamed, strict=False):
                step = _Step(order, commit, follows.get(parent, 0))
                if not step.follows:
                    continue
                follows[commit.id] |= step.follows
                for identity in changed:
                    self._changes[identity].append(step)
                for identity, new_identity in renamed.items():
                    self._renames[identity].append((step, new_identity))

    def follow(self, commit: Commit, trailer: Trailer, review: Review) -> Confirmation:
        bit = self._bits[commit.id]
        requirements = self._aliases(review.requirement_identity, bit)
        cases = self._aliases(review.case_identity, bit)
        confirmation = Confirmation(commit, trailer, review, list(product(requirements, cases)))
        changes = [(step, "case") for step in self._first_changes(cases, bit)]
        changes += [(step, "requirement") for step in self._first_changes(requirements, bit)]
        if not changes:
            return confirmation
        step, side = min(changes, key=lambda change: change[0].order)
        return confirmation._replace(
            voided_by=step.child, void_reason=f"the {side} changed in {abbreviated(step.child.id)}"
        )

    def _aliases(self, identity: str, bit: int) -> list[str]:
        aliases = [identity]
        for alias in aliases:  # It grows as we go.
            for step, new_identity in self._renames.get(alias, ()):
                if step.follows & bit and new_identity not in aliases:
                    aliases.append(new_identity)
        return aliases

    def _first_changes(self, identities: list[str], bit: int) -> Iterator[_Step]:
        for identity in identities:
            for step in self._changes.get(identity, ()):
                if step.follows & bit:
                    yield step
                    break
