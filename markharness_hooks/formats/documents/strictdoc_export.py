"""Reads the requirements in StrictDoc's JSON export."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, Required, TypedDict

from markharness_hooks.formats.documents.node import PROSE_TAGS
from markharness_hooks.formats.inputs import Unusable, parse_json, reading
from markharness_hooks.formats.typed_json import checked

_HOW_TO_EXPORT = "run `strictdoc export . --formats json` and give the `json/index.json` in its output folder"


class _Node(TypedDict, total=False):
    _NODE_TYPE: Required[str]
    MID: str | None
    UID: str | None
    TITLE: str | None
    NODES: list["_Node"]


class _Document(TypedDict, total=False):
    TITLE: Required[str]
    NODES: list[_Node]


class _Export(TypedDict):
    DOCUMENTS: list[_Document]


class ExportedRequirement(NamedTuple):
    """The export has no file paths, and shows an included document as a section of the including one.

    Under `ENABLE_MID`, each export invents a MID for a node that has none written, and does not mark it.
    Trust `mid` only once it is found in a `.sdoc` file.
    """

    mid: str | None
    uid: str | None
    title: str | None
    document_title: str


def read_export(path: Path) -> list[ExportedRequirement]:
    """Every node that is not prose or a heading, in the order of the export."""
    with reading(path, "StrictDoc export", _HOW_TO_EXPORT) as text:
        export = parse_json(text)
        if not isinstance(export, dict) or "DOCUMENTS" not in export:
            raise Unusable("is JSON, but not StrictDoc's: it has no `DOCUMENTS`")
        return [
            requirement
            for document in checked(export, _Export)["DOCUMENTS"]
            for requirement in _requirements(document.get("NODES", []), document["TITLE"])
        ]


def _requirements(nodes: list[_Node], document_title: str) -> Iterator[ExportedRequirement]:
    for node in nodes:
        if node["_NODE_TYPE"] not in PROSE_TAGS:
            yield ExportedRequirement(node.get("MID"), node.get("UID"), node.get("TITLE"), document_title)
        yield from _requirements(node.get("NODES", []), document_title)
