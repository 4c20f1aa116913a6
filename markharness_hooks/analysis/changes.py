"""What differs between two moments of a project. Things are matched by UID, never by id or path."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar

from markharness_hooks.formats.knowledge.entities import Case, Entity
from markharness_hooks.formats.knowledge.feature_unit import FeatureUnit
from markharness_hooks.formats.knowledge.requirement_unit import RequirementUnit
from markharness_hooks.model.problems import Problem
from markharness_hooks.project.content import native_differs
from markharness_hooks.project.snapshot import Snapshot
from markharness_hooks.project.sources import Doubt

T = TypeVar("T", Entity, Case)


class Change(NamedTuple, Generic[T]):
    """Something whose files differ. `differs` says whether its content does."""

    before: T | None
    after: T | None
    differs: bool
    # It differs only as far as we can tell: the earlier file could not be read.
    in_doubt: bool = False


class Comparison:
    def __init__(self, before: Snapshot, after: Snapshot, paths: Collection[str]) -> None:
        """`paths` holds at least every path that differs."""
        self.before = before
        self.after = after
        self.paths = paths
        self._requirement_units = [moment.requirement_units.units_at(paths) for moment in (before, after)]
        self._feature_units = [moment.feature_units.units_at(paths) for moment in (before, after)]
        # Most edits touch only scenario files, and then the rest of the feature need not be looked at.
        later = {unit.path: unit for unit in self._feature_units[1]}
        self._edited_scenarios = {
            unit.path: edited
            for unit in self._feature_units[0]
            if unit.path in later and (edited := unit.edited_scenarios(later[unit.path])) is not None
        }

    @cached_property
    def requirements(self) -> list[Change[Entity]]:
        sides = []
        for moment, units in zip((self.before, self.after), self._requirement_units, strict=True):
            edited = (unit.requirement for unit in units if unit.requirement)
            sourced = moment.requirements_with("source_path", self.paths)
            sides.append(list({requirement.path: requirement for requirement in (*edited, *sourced)}.values()))
        return [self._requirement_change(*pair) for pair in _matched(sides[0], sides[1], _uid)]

    @cached_property
    def cases(self) -> list[Change[Case]]:
        gone, come = (
            [case for unit in units for case in self._cases_of(unit) if case] for units in self._feature_units
        )
        return [
            Change(old, new, not (old and new) or old.phases != new.phases, self._was_unreadable(old, new))
            for old, new in _matched(gone, come, lambda case: case.scenario.uid)
        ]

    @cached_property
    def features(self) -> list[Change[Entity]]:
        before, after = ({unit.feature_path: unit for unit in units} for units in self._feature_units)
        gone, come = ([unit.feature for unit in units if unit.feature] for units in self._feature_units)
        return [
            Change(old, new, not (old and new) or self._trees_differ(before[old.path], after[new.path]))
            for old, new in _matched(gone, come, _uid)
        ]

    @cached_property
    def behaviors(self) -> list[tuple[Entity | None, Entity | None]]:
        gone, come = (
            [behavior for unit in units if unit.path not in self._edited_scenarios for behavior in unit.behaviors]
            for units in self._feature_units
        )
        return list(_matched(gone, come, _uid))

    def changed_uids(self) -> list[str]:
        """Of requirements and scenarios. To lose or gain a UID counts, or a change could hide behind it."""
        pairs = [(change.before, change.after, change.differs) for change in self.requirements]
        pairs += [(old and old.scenario, new and new.scenario, differs) for old, new, differs, _ in self.cases]
        changed: set[str | None] = set()
        for old, new, differs in pairs:
            uids = {old.uid if old else None, new.uid if new else None}
            if differs or len(uids) > 1:
                changed |= uids
        return sorted(filter(None, changed))

    @cached_property
    def unreadable_before(self) -> dict[str, Problem]:
        return self._unreadable(self._requirement_units[0], self._feature_units[0])

    @cached_property
    def unreadable_after(self) -> dict[str, Problem]:
        return self._unreadable(self._requirement_units[1], self._feature_units[1])

    def _trees_differ(self, old: FeatureUnit, new: FeatureUnit) -> bool:
        """Wherever the two folders lie."""
        if old.path == new.path:
            return self._edited_scenarios.get(old.path) != []
        before, after = ({path[len(unit.path) :]: file[:2] for path, file in unit.files.items()} for unit in (old, new))
        return before != after

    def _cases_of(self, unit: FeatureUnit) -> Sequence[Case | None]:
        edited = self._edited_scenarios.get(unit.path)
        return unit.cases if edited is None else [unit.case_at(path) for path in edited]

    def _unreadable(self, requirements: list[RequirementUnit], features: list[FeatureUnit]) -> dict[str, Problem]:
        suspects = (
            unit for unit in features if unit.path not in self._edited_scenarios or None in self._cases_of(unit)
        )
        first: dict[str, Problem] = {}
        for unit in (*requirements, *suspects):
            for path, problem in unit.unreadable():
                first.setdefault(path, problem)
        return dict(sorted(first.items()))

    def _requirement_change(self, old: Entity | None, new: Entity | None) -> Change[Entity]:
        if old is None or new is None:
            return Change(old, new, True, self._was_unreadable(old, new))
        if old.is_external and new.is_external:
            was, now = self.before.source_text(old), self.after.source_text(new)
            return Change(old, new, was.digest != now.digest, was.doubt is Doubt.UNREADABLE_FILE and bool(now.node))
        if old.is_external or new.is_external:
            return Change(old, new, True)
        return Change(old, new, native_differs(old.fields, new.fields, self.after.config.ignore_fields))

    def _was_unreadable(self, old: T | None, new: T | None) -> bool:
        """Whether something that looks new may be an unreadable file of before, in place or moved."""
        if old is not None or new is None:
            return False
        section = (self.before.feature_units if isinstance(new, Case) else self.before.requirement_units).folder
        return any(
            new.path.startswith(path[: path.rfind("/") + 1]) or self.after.files.entry(path) is None
            for path in self.unreadable_before
            if path.startswith(section)
        )


def _uid(entity: Entity) -> str | None:
    return entity.uid


def _matched(
    before: Sequence[T], after: Sequence[T], uid_of: Callable[[T], str | None]
) -> Iterator[tuple[T | None, T | None]]:
    """By UID, and by id only where one side has no UID."""
    by_uid: dict[str | None, list[T]] = defaultdict(list)
    for old in before:
        by_uid[uid_of(old)].append(old)
    unmatched = []
    for new in after:
        rivals = by_uid[uid] if (uid := uid_of(new)) else []
        if rivals:
            yield rivals.pop(next((at for at, old in enumerate(rivals) if old.path == new.path), 0)), new
        else:
            unmatched.append(new)
    by_id: dict[str, list[T]] = defaultdict(list)
    for rivals in by_uid.values():
        for old in rivals:
            by_id[old.id].append(old)
    for new in unmatched:
        namesakes = [old for old in by_id[new.id] if not (uid_of(old) and uid_of(new))]
        namesakes.sort(key=lambda old: old.path != new.path)
        if namesakes:
            by_id[new.id].remove(namesakes[0])
        yield namesakes[0] if namesakes else None, new
    yield from ((old, None) for rivals in by_id.values() for old in rivals)
