"""What the digest says of a project: each requirement's state, those that need attention first."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from markharness_hooks.analysis.alignment import Pair
from markharness_hooks.analysis.coverage import coverage_of
from markharness_hooks.analysis.pins import PinState, pins_of
from markharness_hooks.analysis.review_states import PairStatus
from markharness_hooks.model.errors import CannotCheck
from markharness_hooks.model.history import Range
from markharness_hooks.model.requirements import Requirement
from markharness_hooks.model.rules import is_above_note
from markharness_hooks.project.snapshot import Snapshot


class Standing(NamedTuple):
    requirement: Requirement
    open_pairs: int
    suspect_pairs: int
    pin_rule: str | None  # Only one above note level.
    has_no_feature: bool
    features_without_case: Sequence[str]

    @property
    def has_gap(self) -> bool:
        return self.has_no_feature or bool(self.features_without_case)

    @property
    def needs_attention(self) -> bool:
        return bool(self.open_pairs or self.suspect_pairs or self.pin_rule or self.has_gap)


class Overview(NamedTuple):
    project: Snapshot
    standings: Sequence[Standing]
    range: Range | None  # None if the branch could not be compared.
    # Files with a `validate` error, and whether one of those leaves the knowledge unreadable in part.
    faulty_paths: Sequence[str]
    is_broken: bool
    obstacle: CannotCheck | None
    history_obstacle: CannotCheck | None  # Why suspect pairs were not counted.


def standings_of(project: Snapshot, pairs: Sequence[Pair], statuses: Sequence[PairStatus]) -> list[Standing]:
    suspect_pairs = Counter(status.requirement.address for status in statuses if status.state == "suspect")
    open_pairs = Counter(pair.requirement.address for pair in pairs if pair.needs_review)
    pin_rules = {
        pin.requirement.address: pin.state
        for pin in pins_of(project)
        if pin.state is not PinState.CURRENT and is_above_note(project.severity_of(pin.state))
    }
    standings = []
    for coverage in coverage_of(project, project.requirements()):
        address = coverage.requirement.address
        idle_features = [feature.id for feature in coverage.features_without_case]
        standings.append(
            Standing(
                requirement=coverage.requirement,
                open_pairs=open_pairs[address],
                suspect_pairs=suspect_pairs[address],
                pin_rule=pin_rules.get(address),
                has_no_feature=coverage.is_empty,
                features_without_case=idle_features,
            )
        )
    return sorted(
        standings, key=lambda each: (not each.open_pairs, not each.suspect_pairs, not each.pin_rule, not each.has_gap)
    )
