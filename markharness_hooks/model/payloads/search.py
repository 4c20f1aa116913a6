"""What `show --search` prints."""

from typing import Annotated, Literal, TypedDict

from markharness_hooks.model.payloads.common import FilePath, SchemaVersion


class SearchMatch(TypedDict):
    id: Annotated[str, "The name to give to `show`."]
    label: Annotated[str | None, "Its title."]
    path: FilePath
    excerpt: Annotated[str | None, "Its text around a word that is not in the id or the label."]


class SearchResults(TypedDict):
    """The output of `show --search --format json`. The lists are sorted by id."""

    schema_version: SchemaVersion
    record_kind: Literal["search_results"]
    words: list[str]
    requirements: list[SearchMatch]
    cases: list[SearchMatch]
