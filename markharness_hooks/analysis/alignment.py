"""The state of every requirement-and-case pair that has a changed side."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple

from markharness_hooks.analysis.changes import Change, Comparison, T
from markharness_hooks.analysis.confirmations import Confirmation
from markharness_hooks.formats.knowledge.entities import Case, Entity
from markharness_hooks.project.snapshot import Snapshot


class State(StrEnum):
    UNCONFIRMED = "unconfirmed"
    FOLLOWED_UP = "followed_up"
    CONFIRMED = "confirmed"


class Side(NamedTuple):
    """Which merge base something differs from, and how."""

    comparison: Comparison
    before: Entity | Case | None
    in_doubt: bool

    @property
    def is_new(self) -> bool:
        return self.before is None


class Pair(NamedTuple):
    requirement: Entity
    case: Case
    state: State
    requirement_change: Side | None
    case_change: Side | None
    confirmed_by: Confirmation | None
    last_void: Confirmation | None

    @property
    def is_new_on_both_sides(self) -> bool:
        sides = (self.requirement_change, self.case_change)
        return self.state is State.FOLLOWED_UP and all(side and side.is_new for side in sides)


class Alignment:
    def __init__(
        self, project: Snapshot, comparisons: Sequence[Comparison], confirmations: Iterable[Confirmation]
    ) -> None:
        """There is one comparison for each merge base."""
        self.project = project
        self.comparisons = comparisons
        self.confirmations = list(confirmations)
        self.changed_requirements, self._requirement_sides = _changed((c, c.requirements) for c in comparisons)
        self.changed_cases, self._case_sides = _changed((c, c.cases) for c in comparisons)
        by_pair: dict[tuple[str | None, ...], list[Confirmation]] = defaultdict(list)
        for confirmation in self.confirmations:
            by_pair[confirmation.review[:2]].append(confirmation)
        linked = list(project.pairs_of_requirements(self.changed_requirements))
        linked += [
            pair for pair in project.pairs_of_cases(self.changed_cases) if pair[0].path not in self._requirement_sides
        ]
        linked.sort(key=lambda pair: (pair[0].id, pair[1].id))
        self.pairs = [self._pair(r, case, by_pair.get((r.uid, case.scenario.uid), [])) for r, case in linked]

    def requirement_change(self, requirement: Entity) -> Side | None:
        return next(iter(self._requirement_sides.get(requirement.path, ())), None)

    def case_change(self, case: Case) -> Side | None:
        return next(iter(self._case_sides.get(case.path, ())), None)

    def _pair(self, requirement: Entity, case: Case, confirmations: list[Confirmation]) -> Pair:
        standing = void = None
        for each in confirmations:
            standing, void = (standing, each) if each.voided_by else (each, void)
        requirement_sides = self._requirement_sides.get(requirement.path, ())
        case_sides = self._case_sides.get(case.path, ())
        if standing:
            state = State.CONFIRMED
        elif requirement_sides and case_sides and _changed_together(requirement_sides, case_sides):
            state = State.FOLLOWED_UP
        else:
            state = State.UNCONFIRMED
        sides = requirement_sides[0] if requirement_sides else None, case_sides[0] if case_sides else None
        return Pair(requirement, case, state, *sides, standing, void)


def _changed_together(requirement_sides: Sequence[Side], case_sides: Sequence[Side]) -> bool:
    """Whether both surely differ from the same merge base."""
    return any(
        one.comparison is other.comparison and not (one.in_doubt or other.in_doubt)
        for one in requirement_sides
        for other in case_sides
    )


def _changed(changes: Iterable[tuple[Comparison, list[Change[T]]]]) -> tuple[list[T], dict[str, list[Side]]]:
    """What exists at head and differs from any merge base; and by path, how. An edit comes before "new"."""
    things: dict[str, T] = {}
    sides: dict[str, list[Side]] = {}
    for comparison, of_one_base in changes:
        for before, after, differs, in_doubt in of_one_base:
            if after and differs:
                things[after.path] = after
                found = sides.setdefault(after.path, [])
                found.insert(
                    0 if before and found and found[0].is_new else len(found),
                    Side(comparison, before, in_doubt),
                )
    return sorted(things.values(), key=lambda thing: thing.id), sides
