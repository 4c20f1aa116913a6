"""A project at one moment. Everything is read on first use, and only as far as it is asked for."""

from collections.abc import Collection, Iterable, Iterator
from functools import cached_property

from markharness_hooks.formats.knowledge.entities import Case, Entity
from markharness_hooks.formats.knowledge.event_unit import EventUnit
from markharness_hooks.formats.knowledge.feature_unit import FeatureUnit
from markharness_hooks.formats.knowledge.file_units import AxisUnit, BindingUnit, ReleaseUnit
from markharness_hooks.formats.knowledge.paths import from_root
from markharness_hooks.formats.knowledge.requirement_unit import RequirementUnit
from markharness_hooks.git.files import Files
from markharness_hooks.git.repository import Repository
from markharness_hooks.git.trees import Changes
from markharness_hooks.project.config import Config, read_config
from markharness_hooks.project.content import native_digest
from markharness_hooks.project.discovery import project_roots
from markharness_hooks.project.sources import Sources, SourceText
from markharness_hooks.store.cache import Cache
from markharness_hooks.store.index import U
from markharness_hooks.store.parsed_files import DocumentStore
from markharness_hooks.store.section import Section


class Library:
    """What all snapshots of a run share."""

    def __init__(self, repository: Repository, cache: Cache) -> None:
        self.cache = cache
        self.documents = DocumentStore(repository.objects, cache)
        self.sources = Sources(repository.objects, cache)
        self.native_digests: dict[tuple[str, ...], str] = {}


class Snapshot:
    def __init__(self, root: str, files: Files, library: Library) -> None:
        self.root = root
        self.files = files
        self.library = library

    def at(self, files: Files, changes: Changes) -> "Snapshot":
        """The project at the moment that `changes` lead to, still judged by this moment's settings."""
        other = Snapshot(self.root, files, self.library)
        other.config = self.config
        other.requirement_units = self.requirement_units.changed_by(changes)
        other.feature_units = self.feature_units.changed_by(changes)
        return other

    def prepare(self, many_changes: Iterable[Changes]) -> None:
        """Parses in one batch what later calls of `at` would parse one by one."""
        sections = (self.requirement_units, self.feature_units)
        self.library.documents.load(
            wanted for changes in many_changes for section in sections for wanted in section.documents_in(changes)
        )

    @cached_property
    def all_projects(self) -> list["Snapshot"]:
        """Of the repository at this moment, this one included. A trailer must resolve in exactly one."""
        roots = project_roots(self.files, self.library.cache)
        return [self if root == self.root else Snapshot(root, self.files, self.library) for root in roots]

    @cached_property
    def config(self) -> Config:
        return read_config(self.files, self.root, self.library.cache)

    @cached_property
    def requirement_units(self) -> Section[RequirementUnit]:
        return self._section(RequirementUnit)

    @cached_property
    def feature_units(self) -> Section[FeatureUnit]:
        return self._section(FeatureUnit)

    @cached_property
    def axis_units(self) -> Section[AxisUnit]:
        return self._section(AxisUnit)

    @cached_property
    def binding_units(self) -> Section[BindingUnit]:
        return self._section(BindingUnit)

    @cached_property
    def release_units(self) -> Section[ReleaseUnit]:
        return self._section(ReleaseUnit)

    @cached_property
    def event_units(self) -> Section[EventUnit]:
        return self._section(EventUnit)

    def requirements(self) -> list[Entity]:
        return _by_id(unit.requirement for unit in self.requirement_units.units())

    def features(self) -> list[Entity]:
        return _by_id(unit.feature for unit in self.feature_units.units())

    def cases(self) -> list[Case]:
        return sorted((case for unit in self.feature_units.units() for case in unit.cases), key=lambda case: case.id)

    def requirements_with(self, column: str, values: Iterable[str]) -> list[Entity]:
        """`column` is "id", "uid" or "source_path"."""
        wanted = set(values)
        units = self.requirement_units.units_that_may_hold(column, wanted)
        return _by_id(unit.requirement for unit in units if not wanted.isdisjoint(unit.facts(column)))

    def external_requirements(self) -> list[Entity]:
        return self.requirements_with("source_path", self.requirement_units.values("source_path"))

    def requirements_named(self, name: str) -> list[Entity]:
        """By id or UID. More than one only where `validate` finds a duplicate."""
        by_uid = self.requirements_with("uid", [name.upper()]) if len(name) == _ULID_LENGTH else []
        return by_uid or self.requirements_with("id", [name])

    def cases_named(self, name: str) -> list[Case]:
        """By case id or case UID. More than one only where `validate` finds a duplicate."""
        if name.startswith("tc-"):
            units = self.feature_units.units_that_may_hold("case_id", [name])
            cases = (unit.case_at(path) for unit in units for path, each in unit.case_ids.items() if each == name)
            return list(filter(None, cases))
        uid = name.lower()
        units = self.feature_units.units_that_may_hold("case_uid", [uid]) if len(uid) == _UUID_LENGTH else []
        return [case for unit in units for case in unit.cases if case.uid == uid]

    def requirements_of(self, case: Case) -> list[Entity]:
        return self.requirements_with("uid", case.requirement_uids)

    def cases_of(self, requirement: Entity) -> list[Case]:
        return sorted((case for _, case in self.pairs_of_requirements([requirement])), key=lambda case: case.id)

    def pairs_of_requirements(self, requirements: Iterable[Entity]) -> Iterator[tuple[Entity, Case]]:
        """For many at once, which reads the cache in one batch. In no fixed order."""
        links = self._links_to(requirements)
        return (
            (requirement, case) for requirement, unit in links for case in unit.cases_linked_to(str(requirement.uid))
        )

    def pairs_of_cases(self, cases: Collection[Case]) -> Iterator[tuple[Entity, Case]]:
        uids = (uid for case in cases for uid in case.requirement_uids)
        by_uid = {requirement.uid: requirement for requirement in self.requirements_with("uid", uids)}
        return ((by_uid[uid], case) for case in cases for uid in set(case.requirement_uids) if uid in by_uid)

    def features_of(self, requirement: Entity) -> list[Entity]:
        """Those that list it, and those that own a scenario that lists it."""
        return _by_id(feature for _, feature in self.features_of_each([requirement]))

    def features_of_each(self, requirements: Iterable[Entity]) -> Iterator[tuple[Entity, Entity]]:
        return ((requirement, unit.feature) for requirement, unit in self._links_to(requirements) if unit.feature)

    def source_text(self, requirement: Entity, config: Config | None = None) -> SourceText:
        path = from_root(self.root, requirement.fields["source_locator"])
        entry = self.files.entry(path) if path else None
        oid = entry.oid if entry and entry.is_file else None
        return self.library.sources.text(requirement, path, oid, config or self.config)

    def title_of(self, requirement: Entity) -> str | None:
        if not requirement.is_external:
            return str(requirement.fields["label"])
        node = self.source_text(requirement).node
        return node.title if node else None

    def content_digest(self, requirement: Entity, config: Config | None = None) -> str:
        if requirement.is_external:
            return self.source_text(requirement, config).digest
        ignored, digests = (config or self.config).ignore_fields, self.library.native_digests
        key = (requirement.oid, *ignored)
        if key not in digests:
            digests[key] = native_digest(requirement.fields, ignored)
        return digests[key]

    def _links_to(self, requirements: Iterable[Entity]) -> list[tuple[Entity, FeatureUnit]]:
        by_uid = {requirement.uid: requirement for requirement in requirements if requirement.uid}
        units = self.feature_units.units_that_may_hold("link", by_uid)
        return [(by_uid[uid], unit) for unit in units for uid in unit.links if uid in by_uid]

    def _section(self, kind: type[U]) -> Section[U]:
        return Section.open(kind, self.root, self.files, self.library.cache, self.library.documents)


_ULID_LENGTH = 26
_UUID_LENGTH = 36


def _by_id(entities: Iterable[Entity | None]) -> list[Entity]:
    return sorted(filter(None, entities), key=lambda entity: entity.id)
