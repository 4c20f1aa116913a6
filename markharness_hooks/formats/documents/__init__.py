"""Readers of requirement documents.

Each module in the table has `read_nodes(data, key_pattern)`. One that can reuse its work on an earlier version of a
document also has `read_version(data, reusable)`.
"""

import posixpath
from functools import lru_cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from markharness_hooks.formats.documents.node import Node
    from markharness_hooks.formats.documents.nodes import Nodes

STRICTDOC = "strictdoc"
MARKDOWN = "markdown"

READERS = {
    ".sdoc": STRICTDOC,
    ".md": MARKDOWN,
    ".markdown": MARKDOWN,
    ".mdx": MARKDOWN,
}


@lru_cache(1024)
def format_of(path: str) -> str | None:
    """The name of the reader for a file, if there is one."""
    return READERS.get(posixpath.splitext(path)[1].lower())


def read_document(document_format: str, data: bytes, key_pattern: str | None = None) -> list["Node"]:
    """Every node, in file order. `key_pattern` replaces the default shape of an id. Raises `DocumentError`."""
    nodes: list[Node] = import_module(f"{__name__}.{document_format}").read_nodes(data, key_pattern)
    return nodes


def read_version(document_format: str, data: bytes, key_pattern: str | None, reusable: dict[str, Any]) -> "Nodes":
    """The same, for many versions of one document: pass the same dictionary as `reusable` each time."""
    from markharness_hooks.formats.documents.nodes import Nodes

    reader = import_module(f"{__name__}.{document_format}")
    if not hasattr(reader, "read_version"):
        return Nodes(reader.read_nodes(data, key_pattern))
    nodes: Nodes = reader.read_version(data, reusable)
    return nodes
