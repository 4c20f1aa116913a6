"""The index of one committed section: its units' names, and columns of what each holds.

It says where to look. Whatever is reported comes from the units themselves, which are decoded on demand.
"""

import hashlib
import json
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import Any, Generic, TypeVar

from markharness_hooks.git.files import Files
from markharness_hooks.git.objects import ObjectReader
from markharness_hooks.git.trees import Entry
from markharness_hooks.knowledge.cache import Cache, encoded
from markharness_hooks.knowledge.faults import Fault
from markharness_hooks.knowledge.parallel import parse_in_batches
from markharness_hooks.knowledge.paths import in_project
from markharness_hooks.knowledge.store import parse_blobs
from markharness_hooks.knowledge.units import File, Unit

U = TypeVar("U", bound=Unit)
_Listing = dict[str, Entry]
_Row = list[list[str]]


def unit_name(kind: type[Unit], path_in_section: str) -> str:
    return "/".join(path_in_section.split("/", kind.DEPTH)[: kind.DEPTH])


class Index(Generic[U]):
    def __init__(self, kind: type[U], root: str, files: Files, cache: Cache) -> None:
        """Opens whichever index of this section was stored last, or else an empty one."""
        self.kind = kind
        self.root = root
        self.folder = in_project(root, kind.FOLDER)
        self._files = files
        self._cache = cache
        self._columns = ("faults", *kind.COLUMNS)
        self.units: dict[str, U | None] = {}  # As far as `load` was asked.
        stored = cache.get(f"index {self.folder}")
        self._open(stored or self._serialised(files.repository.empty_tree, [], [], []))

    def rebuild(self, tree: str) -> None:
        """Moves the index to `tree`, parsing only the units that it does not hold."""
        listings = self._listings(tree)
        versions = {name: _version(self.folder, listing) for name, listing in listings.items()}
        known = dict(zip(self._part("versions"), zip(*map(self.column, self._columns), strict=True), strict=True))
        unknown = {name: listings[name] for name, version in versions.items() if version not in known}
        parsed = self._parse(unknown)
        names = sorted(listings)
        rows = [parsed.get(name) or known[versions[name]] for name in names]
        stored = self._serialised(tree, names, [versions[name] for name in names], rows)
        self._cache.put(f"index {self.folder}", stored)
        self._open(stored)

    @property
    def names(self) -> list[str]:
        return self._part("names")

    def position(self, name: str) -> int | None:
        position = bisect_left(self.names, name)
        return position if self.names[position : position + 1] == [name] else None

    def column(self, column: str) -> list[list[str]]:
        """One row for each of `names`."""
        return self._part(column)

    def owners(self, column: str) -> dict[str, list[str]]:
        """For each value in a column, the names of the units that hold it."""
        if column not in self._owners:
            owners = self._owners[column] = defaultdict(list)
            for name, row in zip(self.names, self.column(column), strict=True):
                for value in row:
                    owners[value].append(name)
        return self._owners[column]

    def load(self, names: Sequence[str]) -> None:
        versions = self._part("versions")
        keys = {f"unit {versions[at]}": name for name in names if (at := self.position(name)) is not None}
        self.units.update(dict.fromkeys(names))
        stored = self._cache.get_each(keys) if keys else {}
        if len(stored) < len(keys):
            listings = self._listings(self.tree)
            self._parse({name: listings[name] for name in self.names})
            stored = self._cache.get_each(keys)
        for key, name in keys.items():
            files = {
                path: File(mode, oid, fields, faults and [Fault(*fault) for fault in faults])
                for path, (mode, oid, fields, faults) in json.loads(stored[key].decode()).items()
            }
            self.units[name] = self.kind(self.root, f"{self.folder}/{name}", files)

    def _open(self, stored: bytes) -> None:
        tree, *parts = stored.split(b"\n")
        self.tree = tree.decode()
        self._encoded = dict(zip(("names", "versions", *self._columns), parts, strict=True))
        self._decoded: dict[str, list[Any]] = {}
        self._owners: dict[str, dict[str, list[str]]] = {}

    def _part(self, part: str) -> list[Any]:
        if part not in self._decoded:
            self._decoded[part] = json.loads(self._encoded[part])
        return self._decoded[part]

    def _serialised(self, tree: str, names: list[str], versions: list[str], rows: Sequence[Sequence[object]]) -> bytes:
        columns = ([row[number] for row in rows] for number in range(len(self._columns)))
        return b"\n".join([tree.encode(), *map(encoded, (names, versions, *columns))])

    def _listings(self, tree: str) -> dict[str, _Listing]:
        listings: dict[str, _Listing] = {}
        for path, entry in self._files.trees.files(tree).items():
            listings.setdefault(unit_name(self.kind, path), {})[path] = entry
        return listings

    def _parse(self, listings: dict[str, _Listing]) -> dict[str, _Row]:
        blobs = [entry.oid for listing in listings.values() for entry in listing.values() if entry.is_file]
        objects = self._files.repository.objects
        objects.expect(blobs)
        work = partial(_parse_units, objects, self.kind, self.root, self._columns)
        rows = {}
        for name, (stored, row) in zip(
            listings, parse_in_batches(work, list(listings.items()), len(blobs)), strict=True
        ):
            self._cache.put(f"unit {_version(self.folder, listings[name])}", stored)
            rows[name] = row
        return rows


def _parse_units(
    objects: ObjectReader,
    kind: type[Unit],
    root: str,
    columns: tuple[str, ...],
    jobs: Sequence[tuple[str, _Listing]],
) -> list[tuple[bytes, _Row]]:
    folder = in_project(root, kind.FOLDER)
    blobs = {
        path: (record, entry.oid)
        for _, listing in jobs
        for path, entry in listing.items()
        if entry.is_file and (record := kind.kind_of(f"{folder}/{path}"))
    }
    documents = dict(zip(blobs, parse_blobs(objects, list(blobs.values())), strict=True))
    results = []
    for name, listing in jobs:
        files = {f"{folder}/{path}": File(*entry, *documents.get(path, ({}, []))) for path, entry in listing.items()}
        unit = kind(root, f"{folder}/{name}", files)
        results.append((encoded(files), [unit.facts(column) for column in columns]))
    return results


def _version(folder: str, listing: _Listing) -> str:
    text = "\0".join([folder, *(f"{mode} {oid} {path}" for path, (mode, oid) in listing.items())])
    return hashlib.blake2b(text.encode("utf-8", "surrogatepass"), digest_size=12).hexdigest()
