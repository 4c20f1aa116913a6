"""Reads the requirements in StrictDoc's JSON export."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from markharness_hooks.formats.documents.node import PROSE_TAGS
from markharness_hooks.formats.inputs import (
    JsonObject,
    Unusable,
    list_at,
    optional_text_at,
    parse_json,
    reading,
    text_at,
)

_HOW_TO_EXPORT = "run `strictdoc export . --formats json` and give the `json/index.json` in its output folder"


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
            for document in list_at(export, "DOCUMENTS")
            for requirement in _requirements(document, text_at(document, "TITLE"))
        ]


def _requirements(parent: JsonObject, document_title: str) -> Iterator[ExportedRequirement]:
    for node in list_at(parent, "NODES"):
        if text_at(node, "_NODE_TYPE") not in PROSE_TAGS:
            mid, uid, title = (optional_text_at(node, key) for key in ("MID", "UID", "TITLE"))
            yield ExportedRequirement(mid, uid, title, document_title)
        yield from _requirements(node, document_title)
