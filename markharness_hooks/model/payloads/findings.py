"""What the checks print."""

from typing import Annotated, Literal, NotRequired, TypedDict

from markharness_hooks.model.payloads.common import SchemaVersion, SeverityName


class FindingEntry(TypedDict):
    rule: Annotated[str, "A rule id, as on the rules page."]
    severity: SeverityName
    message: str
    help: Annotated[str | None, "The remedy. Trailers to paste follow it, each on a line of its own."]
    path: Annotated[str | None, "From the Git top level."]
    line: Annotated[int | None, "From 1. Of the file, or without a path, of the commit's message."]
    column: int | None
    commit: Annotated[str | None, "A full commit id."]


class ComparedRange(TypedDict):
    base_commit: str | None
    head_commit: str | None
    merge_bases: list[str]


class Unchecked(TypedDict):
    message: str
    help: str


class VerdictFields(TypedDict):
    findings: list[FindingEntry]
    range: NotRequired[Annotated[ComparedRange, "Present if a range was compared."]]
    unchecked: NotRequired[Annotated[Unchecked, "Present if a check could not run. The exit code is then 2."]]


class FindingsReport(VerdictFields):
    """The output of `validate`, `pins`, `trailers`, `alignment` and `check` with `--format json`."""

    schema_version: SchemaVersion
    record_kind: Literal["findings"]
