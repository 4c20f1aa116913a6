"""What a range does besides changing pairs: removals, links, renames and edits that do not count."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeVar

from markharness_hooks.analysis.alignment import Alignment
from markharness_hooks.analysis.changes import Change, Comparison
from markharness_hooks.formats.knowledge.entities import Case, Entity

_V = TypeVar("_V")


class Link(NamedTuple):
    requirement: Entity
    case: Case


class Rename(NamedTuple):
    """A new id, a new place, or both. For the kind "source", the places are source files."""

    kind: str
    uid: str | None
    from_id: str
    to_id: str
    from_path: str
    to_path: str


class Structure:
    def __init__(self, alignment: Alignment) -> None:
        project, comparisons = alignment.project, alignment.comparisons
        self.changed_features: list[Change[Entity]] = _distinct(
            ((feature.id, feature.path), change)
            for comparison in comparisons
            for change in comparison.features
            if change.differs and (feature := change.after or change.before)
        )
        self.removed_cases = _distinct(
            (old.id, (old, comparison.before.requirements_of(old)))
            for comparison in comparisons
            for old, new, *_ in comparison.cases
            if old and not new
        )
        self.removed_requirements = _distinct(
            (old.id, (old, comparison.before.cases_of(old)))
            for comparison in comparisons
            for old, new, *_ in comparison.requirements
            if old and not new
        )
        self.added_links, self.removed_links = (
            _distinct(((link.requirement.id, link.case.id), link) for c in comparisons for link in _links(c, added))
            for added in (True, False)
        )
        paired = {side.path for pair in alignment.pairs for side in (pair.requirement, pair.case)}
        self.cases_without_requirement = [case for case in alignment.changed_cases if case.path not in paired]
        self.requirements_without_case = [r for r in alignment.changed_requirements if r.path not in paired]
        bereaved = [link.requirement.uid for link in self.removed_links]
        bereaved += [requirement.uid for _, requirements in self.removed_cases for requirement in requirements]
        self.lost_last_case = [
            r for r in project.requirements_with("uid", filter(None, bereaved)) if not project.cases_of(r)
        ]
        self.renames = _distinct(((r.kind, r.to_path, r.to_id), r) for c in comparisons for r in _renames(c))
        changed = {requirement.path for requirement in alignment.changed_requirements}
        self.formatting_only = _distinct(
            (r.id, r) for c in comparisons for r in _reformatted(c) if r.path not in changed
        )
        explained = {project.source_text(r).path for r in alignment.changed_requirements if r.is_external}
        self.sources_without_change = sorted({path for c in comparisons for path in _edited_sources(c)} - explained)


def _distinct(keyed: Iterable[tuple[object, _V]]) -> list[_V]:
    """Sorted by key. Several merge bases can each report the same thing."""
    found: dict[object, _V] = {}
    for key, value in keyed:
        found.setdefault(key, value)
    return [found[key] for key in sorted(found)]  # type: ignore[type-var]


def _links(comparison: Comparison, added: bool) -> Iterator[Link]:
    """Between things that exist at both moments. The links of new and removed things go with them."""
    for old, new, *_ in comparison.cases:
        if old and new and old.requirement_uids != new.requirement_uids:
            has, lacks = (new, old) if added else (old, new)
            uids = set(has.requirement_uids).difference(lacks.requirement_uids)
            existed = (str(requirement.uid) for requirement in comparison.before.requirements_with("uid", uids))
            yield from (Link(requirement, new) for requirement in comparison.after.requirements_with("uid", existed))


def _renames(comparison: Comparison) -> Iterator[Rename]:
    entities = {
        "requirement": [(change.before, change.after) for change in comparison.requirements],
        "feature": [(change.before, change.after) for change in comparison.features],
    }
    for kind, pairs in entities.items():
        for old, new in pairs:
            if old and new and (old.id, old.path) != (new.id, new.path):
                yield Rename(kind, new.uid, old.id, new.id, old.path, new.path)
            if old and new and old.is_external and new.is_external:
                was, now = comparison.before.source_text(old).path, comparison.after.source_text(new).path
                if was and now and was != now:
                    yield Rename("source", new.uid, new.id, new.id, was, now)
    # A child is listed for its own rename or move, not for that of a parent.
    for old, new in comparison.behaviors:
        if old and new and (old.id != new.id or _folder_name(old) != _folder_name(new)):
            yield Rename("behavior", new.uid, old.id, new.id, old.path, new.path)
    for before, after, *_ in comparison.cases:
        if before and after and _own_names(before) != _own_names(after):
            yield Rename("case", after.uid, before.id, after.id, before.path, after.path)


def _folder_name(entity: Entity) -> str:
    return entity.path.split("/")[-2]


def _own_names(case: Case) -> tuple[str | None, ...]:
    return case.scenario.id, _folder_name(case.scenario), case.behavior.uid, case.feature.uid


def _reformatted(comparison: Comparison) -> Iterator[Entity]:
    for old, new, *_ in comparison.requirements:
        if old and new and old.is_external and new.is_external:
            was, now = comparison.before.source_text(old).node, comparison.after.source_text(new).node
            if was and now and was.exact_digest != now.exact_digest:
                yield new


def _edited_sources(comparison: Comparison) -> Iterator[str]:
    for _, new, *_ in comparison.requirements:
        path = comparison.after.source_text(new).path if new and new.is_external else None
        if path and comparison.before.files.entry(path) != comparison.after.files.entry(path):
            yield path
