"""What the digest says of a project: each requirement's state, those that need attention first."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from markharness_hooks.analysis.alignment import Pair, State
from markharness_hooks.analysis.coverage import gaps_of
from markharness_hooks.analysis.pins import pins_of
from markharness_hooks.formats.knowledge.entities import Entity
from markharness_hooks.git.ranges import Range
from markharness_hooks.model.errors import CannotCheck
from markharness_hooks.model.findings import severity_of
from markharness_hooks.project.snapshot import Snapshot
from markharness_hooks.rules import is_above_note


class Standing(NamedTuple):
    requirement: Entity
    open_pairs: int
    pin_rule: str | None  # Only one above note level.
    has_no_feature: bool
    features_without_case: Sequence[str]

    @property
    def has_gap(self) -> bool:
        return self.has_no_feature or bool(self.features_without_case)

    @property
    def needs_attention(self) -> bool:
        return bool(self.open_pairs or self.pin_rule or self.has_gap)


class Overview(NamedTuple):
    project: Snapshot
    standings: Sequence[Standing]
    range: Range | None  # None if the branch could not be compared.
    # Files with a `validate` error, and whether one of those leaves the knowledge unreadable in part.
    faulty_paths: Sequence[str]
    is_broken: bool
    obstacle: CannotCheck | None


def standings_of(project: Snapshot, pairs: Sequence[Pair]) -> list[Standing]:
    open_pairs = Counter(pair.requirement.path for pair in pairs if pair.state is not State.CONFIRMED)
    pin_rules = {
        pin.requirement.path: pin.rule
        for pin in pins_of(project)
        if pin.rule and is_above_note(severity_of(pin.rule, project.config.rules))
    }
    gaps = defaultdict(list)
    for gap in gaps_of(project):
        gaps[gap["requirement_id"]].append(gap.get("feature_id"))
    standings = [
        Standing(
            each,
            open_pairs[each.path],
            pin_rules.get(each.path),
            None in gaps[each.id],
            list(filter(None, gaps[each.id])),
        )
        for each in project.requirements()
    ]
    return sorted(standings, key=lambda each: (not each.open_pairs, not each.pin_rule, not each.has_gap))
