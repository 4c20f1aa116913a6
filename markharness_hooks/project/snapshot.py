"""A project in one commit or working tree. Everything is read on first use, and only as far as it is asked for."""

from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cached_property
from typing import TypeVar

from markharness_hooks.formats.knowledge.entities import Entity, YamlCase
from markharness_hooks.formats.knowledge.paths import in_project
from markharness_hooks.git.files import Files
from markharness_hooks.git.repository import Repository
from markharness_hooks.git.trees import Changes
from markharness_hooks.model.cases import Case
from markharness_hooks.model.requirements import Requirement
from markharness_hooks.model.rules import Rule, Severity, severity_from
from markharness_hooks.project.config import Config, read_config
from markharness_hooks.project.discovery import project_roots
from markharness_hooks.project.knowledge import Knowledge
from markharness_hooks.project.sources import Sources
from markharness_hooks.project.yaml_requirement import YamlRequirement
from markharness_hooks.store.cache import Cache
from markharness_hooks.store.parsed_files import DocumentStore

_Named = TypeVar("_Named", Requirement, Case)


class Library:
    """What all snapshots of a run share. `rules` gives every rule by its id, and imports the checks to do so."""

    def __init__(self, repository: Repository, cache: Cache, rules: Callable[[], Mapping[str, Rule]]) -> None:
        self.cache = cache
        self.rules = rules
        self.documents = DocumentStore(repository.objects, cache)
        self.sources = Sources(repository.objects, cache)


class Snapshot:
    def __init__(self, root: str, files: Files, library: Library) -> None:
        self.root = root
        self.files = files
        self.library = library
        self.knowledge = Knowledge(self)

    def at(self, files: Files, changes: Changes) -> "Snapshot":
        """The project in `files`, which differ from ours by `changes`, still judged by our settings."""
        other = Snapshot(self.root, files, self.library)
        other.config = self.config
        other.knowledge = self.knowledge.changed_by(changes, other)
        return other

    def judged_by(self, config: Config) -> "Snapshot":
        """The same files under other settings."""
        other = Snapshot(self.root, self.files, self.library)
        other.config = config
        return other

    def prepare(self, many_changes: Iterable[Changes] = ()) -> None:
        """Opens the indexes, and parses in one batch what later calls of `at` would parse one by one."""
        sections = (self.knowledge.feature_units, self.knowledge.requirement_units)
        self.library.documents.load(
            wanted for changes in many_changes for section in sections for wanted in section.documents_in(changes)
        )

    @cached_property
    def all_projects(self) -> list["Snapshot"]:
        """Those among these files, this one included. A trailer must resolve in exactly one."""
        roots = project_roots(self.files, self.library.cache)
        return [self if root == self.root else Snapshot(root, self.files, self.library) for root in roots]

    @cached_property
    def config(self) -> Config:
        return read_config(self.files, self.root, self.library.cache, self.library.rules)

    def severity_of(self, rule_id: str) -> Severity | None:
        """None if the project switches the rule off."""
        if rule_id in self.config.rules:
            return severity_from(self.config.rules[rule_id])
        return self.library.rules()[rule_id].severity

    def requirements(self) -> list[Requirement]:
        return _sorted_by_id(self.knowledge.requirements())

    def cases(self) -> list[Case]:
        return _sorted_by_id(self.knowledge.cases())

    def requirement_ids(self) -> list[str]:
        return self.knowledge.requirement_ids()

    def case_ids(self) -> list[str]:
        return self.knowledge.case_ids()

    def requirements_named(self, name: str) -> list[Requirement]:
        """By id or UID. More than one if the name is ambiguous."""
        return list(self.knowledge.requirements_named(name))

    def cases_named(self, name: str) -> list[Case]:
        """By id or UID. More than one if the name is ambiguous."""
        return list(self.knowledge.cases_named(name))

    def requirements_with_identity(self, identities: Collection[str]) -> list[Requirement]:
        return list(self.knowledge.requirements_with_uid(identities))

    def requirements_of(self, case: Case) -> list[Requirement]:
        return _sorted_by_id(requirement for requirement, _ in self.pairs_of_cases([case]))

    def cases_of(self, requirement: Requirement) -> list[Case]:
        return _sorted_by_id(case for _, case in self.pairs_of_requirements([requirement]))

    def is_linked(self, requirement: Requirement, case: Case) -> bool:
        if isinstance(case, YamlCase):
            return requirement.uid in case.requirement_uids
        return any(each.address == requirement.address for each in self.requirements_of(case))

    def pairs_of_requirements(self, requirements: Collection[Requirement]) -> list[tuple[Requirement, Case]]:
        """For many at once, which reads the cache in one batch. In no fixed order."""
        return list(self.knowledge.pairs_of_requirements(_with_record(requirements)))

    def pairs_of_cases(self, cases: Collection[Case]) -> list[tuple[Requirement, Case]]:
        return list(self.knowledge.pairs_of_cases([case for case in cases if isinstance(case, YamlCase)]))

    def features_of(self, requirements: Iterable[Requirement]) -> dict[str, list[Entity]]:
        """By the address of each requirement that has any, sorted by id."""
        features: dict[str, list[Entity]] = {}
        for requirement, feature in self.knowledge.features_of(_with_record(requirements)):
            features.setdefault(requirement.address, []).append(feature)
        return {address: sorted(found, key=lambda feature: feature.id) for address, found in features.items()}

    def relevant_paths(self, paths: Iterable[str]) -> list[str]:
        """Those that can hold a requirement, its source text or a case."""
        folder = in_project(self.root, "knowledge/")
        sources = self.knowledge.source_paths()
        return [path for path in paths if path.startswith(folder) or path in sources]


def _with_record(requirements: Iterable[Requirement]) -> list[YamlRequirement]:
    return [requirement for requirement in requirements if isinstance(requirement, YamlRequirement)]


def _sorted_by_id(things: Iterable[_Named]) -> list[_Named]:
    return sorted(things, key=lambda thing: thing.id)
