"""The source text of external requirements: one StrictDoc node where that is certain, else the whole file."""

import re
from collections import defaultdict
from collections.abc import Iterable
from enum import Enum, auto
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from markharness_hooks import limits
from markharness_hooks.formats.knowledge.entities import Entity
from markharness_hooks.git.objects import ObjectReader
from markharness_hooks.model.requirements import ContentSettings
from markharness_hooks.project.content import node_digests, whole_file_digest
from markharness_hooks.store.cache import Cache
from markharness_hooks.text import counted, quoted

if TYPE_CHECKING:
    from markharness_hooks.formats.documents.node import Node

_DOCUMENTS_IN_MEMORY = 16
_BLOB_ID = re.compile("[0-9a-f]{40}|[0-9a-f]{64}")


class Doubt(Enum):
    """Why the whole file stands in for a node that was sought."""

    UNREADABLE_FILE = auto()
    NO_NODE = auto()
    SEVERAL_NODES = auto()


class OutlinedNode(NamedTuple):
    position: int
    mid: str | None
    uid: str | None
    line: int
    title: str | None
    digest: str
    exact_digest: str


class SourceText(NamedTuple):
    path: str | None  # None if the locator leads out of the repository.
    oid: str | None  # None if there is no such file.
    digest: str
    node: OutlinedNode | None = None
    whole_file_reason: str | None = None
    doubt: Doubt | None = None


class Outline:
    def __init__(self, problem: str | None, rows: Iterable[Iterable[Any]]) -> None:
        self.problem = problem
        self.nodes = [OutlinedNode(*row) for row in rows]
        self._by_key: dict[tuple[str, str | None], list[OutlinedNode]] = defaultdict(list)
        for node in self.nodes:
            # An id is ASCII. Unicode's case folding would make a seal depend on the interpreter's version.
            as_id = node.uid.lower() if node.uid and node.uid.isascii() else None
            for key in (("mid", node.mid), ("uid", node.uid), ("id", as_id)):
                self._by_key[key].append(node)

    def nodes_of(self, requirement: Entity) -> list[OutlinedNode]:
        key = requirement.fields.get("source_key")
        if key is None:
            return self._by_key.get(("id", requirement.id), [])
        return self._by_key.get(("mid", key)) or self._by_key.get(("uid", key), [])


def source_key(requirement: Entity) -> str:
    return str(requirement.fields.get("source_key", requirement.id))


def is_blob_id(text: str) -> bool:
    return _BLOB_ID.fullmatch(text) is not None


def is_strictdoc(path: str) -> bool:
    return path.endswith(".sdoc")


class Sources:
    def __init__(self, objects: ObjectReader, cache: Cache) -> None:
        self._objects = objects
        self._cache = cache
        self._outlines: dict[str, Outline] = {}
        self._parsed = lru_cache(_DOCUMENTS_IN_MEMORY)(self._parse)

    def text(self, requirement: Entity, path: str | None, oid: str | None, settings: ContentSettings) -> SourceText:
        doubt = None
        if path is None or oid is None:
            reason = "the source file is missing"
        elif not is_strictdoc(path):
            reason = "it is not a `.sdoc` file"
        elif settings.granularity == "file":
            reason = "the project sets `granularity: file`"
        else:
            outline = self.outline(oid, settings)
            nodes = outline.nodes_of(requirement)
            if len(nodes) == 1:
                return SourceText(path, oid, nodes[0].digest, nodes[0])
            doubt = Doubt.UNREADABLE_FILE if outline.problem else Doubt.SEVERAL_NODES if nodes else Doubt.NO_NODE
            how_many = f"{counted(len(nodes), 'node')} have" if nodes else "no node has"
            reason = outline.problem or f"{how_many} the key {quoted(source_key(requirement))}"
        digest = whole_file_digest(oid, requirement.fields.get("source_key"))
        return SourceText(path, oid, digest, None, reason, doubt)

    def outline(self, oid: str, settings: ContentSettings) -> Outline:
        def compute() -> tuple[str | None, list[OutlinedNode]]:
            problem, nodes = self._parsed(oid)
            return problem, [
                OutlinedNode(at, node.mid, node.uid, node.line, node.title, *node_digests(node, settings.ignore_fields))
                for at, node in enumerate(nodes)
                if node.mid or node.uid
            ]

        key = f"outline {oid} {sorted(settings.ignore_fields)}"
        if key not in self._outlines:
            problem, rows = compute() if oid in self._objects.on_disk else self._cache.remembered(key, compute)
            self._outlines[key] = Outline(problem, rows)
        return self._outlines[key]

    def node(self, oid: str, outlined: OutlinedNode) -> "Node":
        return self._parsed(oid)[1][outlined.position]

    def obtainable(self, pins: Iterable[str]) -> set[str]:
        return self._objects.blobs_among(sorted({pin for pin in pins if is_blob_id(pin)}))

    def content(self, oid: str) -> bytes | None:
        """None for a file over the size limit."""
        return self._objects.read_each([oid], limits.SOURCE_BYTES)[0]

    def _parse(self, oid: str) -> tuple[str | None, list["Node"]]:
        from markharness_hooks.formats.documents.node import DocumentError
        from markharness_hooks.formats.documents.strictdoc import read_nodes

        data = self.content(oid)
        if data is None:
            return f"the file is larger than {limits.SOURCE_BYTES // limits.MIB} MiB", []
        try:
            return None, read_nodes(data)
        except DocumentError as error:
            return f"the file does not parse at line {error.line}: {error.reason}", []
