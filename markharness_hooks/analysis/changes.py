"""What differs between two snapshots of a project."""

from collections.abc import Collection, Iterator
from functools import cached_property

from markharness_hooks.formats.knowledge.entities import Entity
from markharness_hooks.git.trees import Changes
from markharness_hooks.model.cases import Case
from markharness_hooks.model.changes import Change, Link, Rename
from markharness_hooks.model.problems import Problem
from markharness_hooks.model.requirements import Requirement
from markharness_hooks.project.knowledge_changes import KnowledgeChanges
from markharness_hooks.project.snapshot import Snapshot


class Comparison:
    def __init__(self, before: Snapshot, after: Snapshot, paths: Collection[str]) -> None:
        """`paths` holds at least every path that differs."""
        self.before = before
        self.after = after
        self.paths = paths
        self._knowledge = KnowledgeChanges(before, after, paths)

    @cached_property
    def requirements(self) -> list[Change[Requirement]]:
        return self._knowledge.requirements

    @cached_property
    def cases(self) -> list[Change[Case]]:
        return self._knowledge.cases

    @property
    def features(self) -> list[Change[Entity]]:
        return self._knowledge.features

    @cached_property
    def added_links(self) -> list[Link]:
        """Between things that both snapshots have. The links of new and removed things go with them."""
        return list(self._knowledge.added_links())

    @cached_property
    def removed_links(self) -> list[Link]:
        return list(self._knowledge.removed_links())

    @cached_property
    def renames(self) -> list[Rename]:
        return list(self._knowledge.renames())

    @cached_property
    def unreadable_before(self) -> dict[str, Problem]:
        """The files that differ and count as absent, each with the cause."""
        return dict(sorted(self._knowledge.unreadable_before.items()))

    @cached_property
    def unreadable_after(self) -> dict[str, Problem]:
        return dict(sorted(self._knowledge.unreadable_after.items()))

    def changed_identities(self) -> list[str]:
        """Of requirements and cases. To lose or gain a UID counts, or a change could hide behind it."""
        changed: set[str | None] = set()
        for old, new, differs in self._identity_changes():
            if differs or old is None or new is None:
                changed.update((old, new))
        return sorted(identity for identity in changed if identity)

    def renamed_identities(self) -> dict[str, str]:
        """Only a tracked requirement or case, whose identity is its address, can keep its content under another."""
        return {
            old: new for old, new, differs in self._identity_changes() if old and new and old != new and not differs
        }

    def _identity_changes(self) -> Iterator[tuple[str | None, str | None, bool]]:
        changes: list[Change[Requirement] | Change[Case]] = [*self.requirements, *self.cases]
        for change in changes:
            old = change.before.identity if change.before else None
            new = change.after.identity if change.after else None
            yield old, new, change.differs


def compared_with(project: Snapshot, tree: str, between_trees: Changes | None = None) -> Comparison:
    """From the project in `tree` to `project`. `between_trees` spares a diff that was already made."""
    files = project.files.of_tree(tree)
    changes = project.files.changes_to(files, between_trees)
    return Comparison(project.at(files, changes), project, changes.keys())
