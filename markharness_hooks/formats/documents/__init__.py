"""Readers of requirement documents. Each module in the table has a `read_nodes` like `read_document` below."""

import posixpath
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from markharness_hooks.formats.documents.node import Node

STRICTDOC = "strictdoc"
MARKDOWN = "markdown"

READERS = {
    ".sdoc": STRICTDOC,
    ".md": MARKDOWN,
    ".markdown": MARKDOWN,
    ".mdx": MARKDOWN,
}


def format_of(path: str) -> str | None:
    """The name of the reader for a file, if there is one."""
    return READERS.get(posixpath.splitext(path)[1].lower())


def read_document(
    document_format: str, data: bytes, key_pattern: str | None = None, reusable: dict[str, Any] | None = None
) -> list["Node"]:
    """Every node, in file order. Raises `DocumentError`.

    `key_pattern` replaces the default shape of an id. To read many versions of one document faster, pass the same
    dictionary as `reusable` each time.
    """
    nodes: list[Node] = import_module(f"{__name__}.{document_format}").read_nodes(data, key_pattern, reusable)
    return nodes
