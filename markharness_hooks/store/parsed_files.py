"""Parsed files by blob id, so that each is parsed once in a run and seldom again after it."""

from collections.abc import Iterable, Sequence
from functools import partial
from importlib import import_module
from typing import Any

from markharness_hooks import limits
from markharness_hooks.formats.knowledge.units import File
from markharness_hooks.git.objects import ObjectReader
from markharness_hooks.git.trees import TreeEntry
from markharness_hooks.model.problems import Problem
from markharness_hooks.store.cache import Cache, encoded
from markharness_hooks.store.parallel import parse_in_batches

Document = tuple[dict[str, Any], list[Problem]]
# A file, with the kind of record that its path promises. Files of no kind are listed but not read.
Wanted = tuple[str | None, TreeEntry]


class DocumentStore:
    def __init__(self, objects: ObjectReader, cache: Cache) -> None:
        self._objects = objects
        self._cache = cache
        self._documents: dict[tuple[str, str], Document] = {}

    def load(self, wanted: Iterable[Wanted]) -> None:
        blobs = {(kind, entry.oid) for kind, entry in wanted if kind and entry.is_file}
        unknown = {f"document {blob[0]} {blob[1]}": blob for blob in blobs if blob not in self._documents}
        if not unknown:
            return
        for key, (fields, problems) in self._cache.get_each(unknown).items():
            self._documents[unknown.pop(key)] = fields, [Problem(*problem) for problem in problems]
        prepare_to_parse(self._objects, [oid for _, oid in unknown.values()])
        parsed = parse_in_batches(partial(parse_blobs, self._objects), list(unknown.values()), len(unknown))
        for (key, blob), document in zip(unknown.items(), parsed, strict=True):
            self._documents[blob] = document
            # A working file may differ from its blob through a filter, or be saved again while we run.
            if blob[1] not in self._objects.on_disk:
                self._cache.put(key, encoded(document))

    def file(self, kind: str | None, entry: TreeEntry) -> File:
        """One that `load` was given."""
        return File(*entry, *self._documents[kind, entry.oid]) if kind and entry.is_file else File(*entry, {}, [])


def prepare_to_parse(objects: ObjectReader, blobs: Sequence[str]) -> None:
    """Does once what each worker process would otherwise do for itself."""
    if blobs:
        import_module("markharness_hooks.formats.knowledge.record_reader")
        objects.expect(blobs)


def parse_blobs(objects: ObjectReader, blobs: Sequence[tuple[str, str]]) -> list[Document]:
    from markharness_hooks.formats.knowledge.record_reader import read_record

    contents = objects.read_each([oid for _, oid in blobs], limits.YAML_BYTES)
    return [read_record(kind, content) for (kind, _), content in zip(blobs, contents, strict=True)]
