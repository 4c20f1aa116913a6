"""All units of one kind at one moment: an index of some committed tree, plus the units that differ from it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Generic

from markharness_hooks.git.files import Files
from markharness_hooks.git.trees import Changes
from markharness_hooks.model.errors import CannotCheck
from markharness_hooks.store.cache import Cache
from markharness_hooks.store.index import Index, U, unit_name
from markharness_hooks.store.parsed_files import DocumentStore, Wanted

# Differing units cost a little in every run, and a new index costs a lot once.
_DIFFERENCES_TOLERATED = 24
_AND_ONE_IN = 100


class _Variants(Generic[U]):
    """Every unit that some moment has put in place of the index's, searchable like the index."""

    def __init__(self) -> None:
        self.units: list[tuple[str, U]] = []
        self._searched: dict[str, int] = defaultdict(int)
        self._owners: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))

    def owners(self, column: str, count: int) -> dict[str, set[str]]:
        """Covers at least the first `count` units."""
        owners = self._owners[column]
        if self._searched[column] < count:
            for name, unit in self.units[self._searched[column] : count]:
                for value in unit.facts(column):
                    owners[value].add(name)
            self._searched[column] = count
        return owners


class Section(Generic[U]):
    def __init__(
        self, index: Index[U], store: DocumentStore, differing: dict[str, U | None], variants: _Variants[U]
    ) -> None:
        self._index = index
        self._store = store
        self._differing = differing
        self._variants = variants
        self._variant_count = len(variants.units)  # Those made later cannot be this moment's.
        self.folder = index.folder
        self._prefix = f"{index.folder}/"

    @classmethod
    def open(cls, kind: type[U], root: str, files: Files, cache: Cache, store: DocumentStore) -> "Section[U]":
        index = Index(kind, root, files, cache)
        tree = files.trees.folder(files.tree, index.folder)
        committed = _changes_since(index, tree, files)
        if committed is None:
            index.rebuild(tree)
        section = cls(index, store, {}, _Variants())
        return section.changed_by(committed or {}).changed_by(files.uncommitted_under(index.folder))

    def changed_by(self, changes: Changes) -> "Section[U]":
        """This section at another moment. Paths outside it are passed over."""
        by_unit: dict[str, Changes] = defaultdict(dict)
        for path, entry in changes.items():
            if path.startswith(self._prefix):
                by_unit[self._name_of(path)][path] = entry
        if not by_unit:
            return self
        kind, root = self._index.kind, self._index.root
        before = self._load(list(by_unit))
        edits = {name: _real_changes(before.get(name), unit_changes) for name, unit_changes in by_unit.items()}
        self._store.load(chain.from_iterable(map(self.documents_in, edits.values())))
        differing = dict(self._differing)
        for name in filter(edits.get, edits):
            files = dict(before[name].files) if name in before else {}
            for path, entry in edits[name].items():
                if entry is None:
                    del files[path]
                else:
                    files[path] = self._store.file(kind.kind_of(path), entry)
            differing[name] = None
            if files:
                unit = before[name].with_files(files) if name in before else kind(root, self._prefix + name, files)
                differing[name] = unit
                self._variants.units.append((name, unit))
        return Section(self._index, self._store, differing, self._variants)

    def documents_in(self, changes: Changes) -> Iterator[Wanted]:
        for path, entry in changes.items():
            if entry and path.startswith(self._prefix):
                yield self._index.kind.kind_of(path), entry

    def unit(self, name: str) -> U | None:
        return self._load([name]).get(name)

    def units(self) -> list[U]:
        return self._named(chain(self._index.names, self._differing))

    def units_at(self, paths: Iterable[str]) -> list[U]:
        return self._named([self._name_of(path) for path in paths if path.startswith(self._prefix)])

    def units_that_may_hold(self, column: str, values: Iterable[str]) -> list[U]:
        """At least the units with one of these values in the column; perhaps some that had it at another moment."""
        indexed, varied = self._index.owners(column), self._variants.owners(column, self._variant_count)
        names: list[str] = []
        for value in values:
            names += indexed.get(value, ())
            names += varied.get(value, ())
        return self._named(names)

    def values(self, column: str) -> list[str]:
        """A whole column, with repeats, in no fixed order."""
        values = self._index.values(column, without=self._differing)
        for unit in filter(None, self._differing.values()):
            values += unit.facts(column)
        return values

    def _name_of(self, path: str) -> str:
        return unit_name(self._index.kind, path[len(self._prefix) :])

    def _named(self, names: Iterable[str]) -> list[U]:
        return list(self._load(sorted(set(names))).values())

    def _load(self, names: list[str]) -> dict[str, U]:
        differing, indexed = self._differing, self._index.units
        units = {}
        for name in names:
            if name not in differing and name not in indexed:
                self._index.load([name for name in names if name not in differing and name not in indexed])
            if unit := differing[name] if name in differing else indexed[name]:
                units[name] = unit
        return units


def _changes_since(index: Index[U], tree: str, files: Files) -> Changes | None:
    """What leads from the stored index to `tree`, or None if a new index is the better way."""
    if index.tree == tree:
        return {}
    if files.repository.empty_tree in (index.tree, tree):
        return None
    try:
        [changes] = files.trees.diff_each([(index.tree, tree)])
    except CannotCheck:
        return None  # Git has pruned the indexed tree.
    differing = {unit_name(index.kind, path) for path in changes}
    if len(differing) > _DIFFERENCES_TOLERATED + len(index.names) // _AND_ONE_IN:
        return None
    return {f"{index.folder}/{path}": entry for path, entry in changes.items()}


def _real_changes(unit: U | None, changes: Changes) -> Changes:
    files = unit.files if unit else {}
    return {path: entry for path, entry in changes.items() if entry != (files[path].entry if path in files else None)}
