"""A project's knowledge as a tree that can be changed in memory, and that remembers what the files hold."""

import posixpath
from collections.abc import Iterator, Mapping
from typing import Any

from markharness_hooks.formats.knowledge.entities import Entity, case_id
from markharness_hooks.formats.knowledge.paths import in_project
from markharness_hooks.model.errors import Refused
from markharness_hooks.project.places import Places
from markharness_hooks.project.snapshot import Snapshot
from markharness_hooks.project.soundness import blocking_problems

KINDS = ("requirement", "feature", "behavior", "scenario")
# These hide no file from the tree, and a write may be the way to fix them.
_TOLERATED = ("legacy-layout", "duplicate-id", "duplicate-case-id", "unknown-procedure")


class Element:
    """`stored` is None for a new one. `home` is the folder for an element that has no parent."""

    def __init__(self, kind: str, home: str, parent: "Element | None", stored: Entity | None) -> None:
        self.kind = kind
        self.parent = parent
        self.stored = stored
        self.fields: dict[str, Any] = dict(stored.fields) if stored else {}
        self._home = home
        self._stored_parent = parent

    @property
    def id(self) -> str:
        return str(self.fields["id"])

    @property
    def uid(self) -> str | None:
        return self.fields.get("uid")

    @property
    def name(self) -> str:
        """Unlike the id, it is unique among the elements of its kind."""
        return f"{self.parent.name}/{self.id}" if self.parent else self.id

    @property
    def case_id(self) -> str | None:
        return case_id(*self.name.split("/")) if self.kind == "scenario" else None

    @property
    def is_renamed(self) -> bool:
        return self.stored is not None and self.stored.id != self.id

    @property
    def is_placed_anew(self) -> bool:
        """Whether it is new, or has another id or parent than in its file."""
        return self.stored is None or self.is_renamed or self.parent is not self._stored_parent

    @property
    def scope_folder(self) -> str:
        return self.parent.folder if self.parent else self._home

    @property
    def folder(self) -> str:
        """Only a scenario's folder follows its id."""
        if self.stored and not (self.kind == "scenario" and self.is_placed_anew):
            return posixpath.dirname(self.stored.path)
        return f"{self.scope_folder}/{self.id}"

    @property
    def path(self) -> str:
        return f"{self.folder}/{self.kind}.yml"

    @property
    def lineage(self) -> list["Element"]:
        """Itself, then its ancestors."""
        return [self, *self.parent.lineage] if self.parent else [self]

    def differs(self, field: str) -> bool:
        return self.stored is None or self.stored.fields.get(field) != self.fields.get(field)


class Tree:
    """Holds the files that can be read. `require_whole` makes sure that those are all."""

    def __init__(self, project: Snapshot) -> None:
        self._project = project
        self.of_kind: dict[str, list[Element]] = {kind: [] for kind in KINDS}
        for requirement in project.requirements():
            self.add("requirement", None, requirement)
        for unit in project.feature_units.units():
            feature = self.add("feature", None, unit.feature) if unit.feature else None
            for stored in unit.behaviors:
                behavior = self.add("behavior", feature, stored)
                for scenario in filter(None, map(unit.entity, unit.layout[stored.path])):
                    self.add("scenario", behavior, scenario)

    def __iter__(self) -> Iterator[Element]:
        return (element for elements in self.of_kind.values() for element in elements)

    def add(self, kind: str, parent: Element | None, stored: Entity | None = None) -> Element:
        element = Element(kind, in_project(self._project.root, f"knowledge/{kind}s"), parent, stored)
        self.of_kind[kind].append(element)
        return element

    def require_whole(self) -> None:
        problems = [each for each in blocking_problems(self._project) if each.problem.rule not in _TOLERATED]
        if problems:
            places = Places(self._project.files.repository.objects)
            raise Refused(
                "some knowledge files cannot be read, so a write could duplicate or miss what they hold",
                "fix them first; `markharness-hooks validate` shows every problem",
                [places.finding(*problem) for problem in sorted(problems, key=lambda each: each.path)],
            )

    def follow_parents(self, renamed: set[Element]) -> None:
        for element in self:
            if element.parent and (element.parent in renamed or element.is_placed_anew):
                element.fields[element.parent.kind] = element.parent.id

    def follow_forks(self, new_ids: Mapping[str, str | None]) -> None:
        for feature in self.of_kind["feature"]:
            if feature.fields.get("forked_from") in new_ids:
                feature.fields["forked_from"] = new_ids[feature.fields["forked_from"]]
