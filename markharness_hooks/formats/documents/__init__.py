"""Readers of requirement documents. Each module in the table has `read_nodes(data, key_pattern) -> list[Node]`."""

import posixpath
from importlib import import_module

from markharness_hooks.formats.documents.node import Node

READERS = {
    ".sdoc": "strictdoc",
    ".md": "markdown",
    ".markdown": "markdown",
    ".mdx": "markdown",
}


def format_of(path: str) -> str | None:
    """The name of the reader for a file, if there is one."""
    return READERS.get(posixpath.splitext(path)[1].lower())


def read_document(document_format: str, data: bytes, key_pattern: str | None = None) -> list[Node]:
    """Every node, in file order. `key_pattern` replaces the default shape of an id. Raises `DocumentError`."""
    nodes: list[Node] = import_module(f"{__name__}.{document_format}").read_nodes(data, key_pattern)
    return nodes
