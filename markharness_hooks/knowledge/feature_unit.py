"""One folder under `knowledge/features/`: a feature, its behaviors and their scenarios."""

from collections.abc import Collection, Container, Iterator
from functools import cached_property
from typing import Any, Self

from markharness_hooks import limits
from markharness_hooks.knowledge.entities import Case, Entity, case_id, case_uid
from markharness_hooks.knowledge.faults import Fault
from markharness_hooks.knowledge.units import File, KnowledgeUnit, knowledge_kind, legacy_layout
from markharness_hooks.text import did_you_mean, listed, quoted

# The paths and blob ids that a case is made of.
CaseFiles = tuple[str, str, str, str, str]


class FeatureUnit(KnowledgeUnit):
    FOLDER = "knowledge/features"
    COLUMNS = ("id", "uid", "identity", "axis", "forked_from", "link", "case_id", "case_uid")
    RECORD_NAMES = ("feature", "behavior", "scenario")
    kind_of = staticmethod(knowledge_kind)

    def __init__(self, root: str, path: str, files: dict[str, File]) -> None:
        super().__init__(root, path, files)
        self.feature_path = f"{path}/feature.yml"
        self._built_cases: dict[CaseFiles, Case | None] = {}

    def with_files(self, files: dict[str, File]) -> Self:
        """Shares the work that the difference leaves valid, since a range holds many versions of one folder."""
        other = super().with_files(files)
        other._built_cases = self._built_cases
        if files.keys() == self.files.keys():
            other.layout = self.layout
        return other

    @cached_property
    def layout(self) -> dict[str, list[str]]:
        """Each behavior file with its scenario files. The search stops at the first match on each branch."""
        if self.feature_path not in self.files:
            return {}
        behaviors, scenarios = self._folders_with("/behavior.yml"), self._folders_with("/scenario.yml")
        behaviors = {folder: path for folder, path in behaviors.items() if not self._enclosing(folder, behaviors)}
        layout: dict[str, list[str]] = {path: [] for path in behaviors.values()}
        either = scenarios | behaviors
        for folder, path in scenarios.items():
            if behavior := behaviors.get(self._enclosing(folder, either)):
                layout[behavior].append(path)
        return layout

    @cached_property
    def placed(self) -> list[str]:
        if self.feature_path not in self.files:
            return []
        return [self.feature_path, *self.layout, *(path for paths in self.layout.values() for path in paths)]

    @cached_property
    def feature(self) -> Entity | None:
        return self.entity(self.feature_path)

    @cached_property
    def behaviors(self) -> list[Entity]:
        return [behavior for path in self.layout if self.feature and (behavior := self.entity(path))]

    @property
    def cases(self) -> Collection[Case]:
        return self.cases_by_files.values()

    @cached_property
    def cases_by_files(self) -> dict[CaseFiles, Case]:
        cases, built, feature = {}, self._built_cases, self.feature
        for behavior in self.behaviors:
            assert feature is not None
            for path in self.layout[behavior.path]:
                files = (path, self.files[path].oid, behavior.path, behavior.oid, feature.oid)
                if files not in built:
                    built[files] = _case(feature, behavior, self.entity(path))
                if case := built[files]:
                    cases[files] = case
        return cases

    @property
    def _used_file_count(self) -> int:
        return (self.feature is not None) + len(self.behaviors) + len(self.cases)

    @cached_property
    def cases_by_link(self) -> dict[str | None, list[Case]]:
        """Has a key for each requirement UID that the feature lists, even if no case is left for it."""
        listed_uids = self.feature.fields["requirement_uids"] if self.feature else ()
        by_link: dict[str | None, list[Case]] = {uid: [] for uid in listed_uids}
        for case in self.cases:
            for uid in set(case.requirement_uids):
                by_link.setdefault(uid, []).append(case)
        return by_link

    def _facts(self, column: str) -> list[str]:
        if column == "id":
            return [fields["id"] for path in self.placed[:1] if "id" in (fields := self.files[path].fields)]
        if column == "link":
            return sorted({uid for path in self.placed for uid in self.files[path].fields.get("requirement_uids", ())})
        if column == "case_id":
            return [case.id for case in self.cases]
        if column == "case_uid":
            uids = (self.files[path].fields.get("uid") for paths in self.layout.values() for path in paths)
            return [case_uid(uid) for uid in uids if uid]
        return super()._facts(column)

    def _faults_between_files(self) -> Iterator[tuple[str, Fault]]:
        yield from super()._faults_between_files()
        for key in ("requirement", "requirement_ids"):
            if self.placed and key in self.files[self.feature_path].fields:
                yield self.feature_path, legacy_layout(f"a feature's `{key}` key belongs to", (key,))
        if self.layout:
            yield from self._sibling_faults(self.feature_path, "feature", list(self.layout))
        sound = {files[0] for files in self.cases_by_files}
        for behavior_path, scenario_paths in self.layout.items():
            yield from self._sibling_faults(behavior_path, "behavior", scenario_paths)
            behavior = self.files[behavior_path].fields
            for path in (path for path in scenario_paths if path not in sound and "procedures" in behavior):
                for route, name in unknown_uses(self.files[path].fields, behavior)[: limits.FAULTS_PER_FILE]:
                    yield path, _unknown_procedure(route, name, list(behavior["procedures"]))

    def _sibling_faults(self, parent_path: str, parent_kind: str, paths: list[str]) -> Iterator[tuple[str, Fault]]:
        parent_id = self.files[parent_path].fields.get("id")
        first_with_id: dict[str, str] = {}
        for path in paths:
            fields = self.files[path].fields
            if parent_id and (claimed := fields.get(parent_kind, parent_id)) != parent_id:
                message = f"`{parent_kind}` is {quoted(claimed)}, but this file lies in {quoted(parent_id)}"
                help = f"write `{parent_kind}: {parent_id}`, or move the folder"
                yield path, Fault("wrong-parent", message, help, (parent_kind,))
            if "id" in fields and (first := first_with_id.setdefault(fields["id"], path)) != path:
                yield path, duplicate_id(fields["id"], first)

    def _folders_with(self, ending: str) -> dict[str, str]:
        found = {path[: -len(ending)]: path for path in sorted(self.files) if path.endswith(ending)}
        found.pop(self.path, None)
        return found

    def _enclosing(self, folder: str, candidates: Container[str]) -> str:
        while len(folder := folder[: folder.rfind("/")]) > len(self.path):
            if folder in candidates:
                return folder
        return ""


def _case(feature: Entity, behavior: Entity, scenario: Entity | None) -> Case | None:
    if scenario is None or unknown_uses(scenario.fields, behavior.fields):
        return None
    return Case(case_id(feature.id, behavior.id, scenario.id), feature, behavior, scenario)


def duplicate_id(taken_id: str, other_path: str) -> Fault:
    message = f"the id {quoted(taken_id)} is also used by {quoted(other_path)}"
    return Fault("duplicate-id", message, "give one of them another id", ("id",), blocking=True)


def unknown_uses(scenario: dict[str, Any], behavior: dict[str, Any]) -> list[tuple[tuple[str | int, ...], str]]:
    unknown: list[tuple[tuple[str | int, ...], str]] = []
    for phase_number, phase in enumerate(scenario.get("phases", ())):
        for step_number, step in enumerate(phase["steps"]):
            if "use" in step and step["use"] not in behavior["procedures"]:
                unknown.append((("phases", phase_number, "steps", step_number, "use"), step["use"]))
    return unknown


def _unknown_procedure(route: tuple[str | int, ...], name: str, known: list[str]) -> Fault:
    otherwise = "define it under `procedures` in `behavior.yml`" + (f", or use {listed(known)}" if known else "")
    message = f"the behavior has no procedure {quoted(name)}"
    return Fault("unknown-procedure", message, did_you_mean(name, known, otherwise), route, blocking=True)
