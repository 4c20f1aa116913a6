"""Change Impact: its JSON, from which every other format of it is rendered."""

from typing import Annotated, Literal, TypedDict

from markharness_hooks.model.payloads.common import (
    CaseName,
    FilePath,
    Producer,
    ProjectRoot,
    RequirementLabel,
    RequirementName,
    RuleVersion,
    SchemaVersion,
    Source,
    WholeFileReason,
)

Status = Literal["confirmed", "followed_up", "unconfirmed"]
ChangeKind = Literal["added", "modified"]
RuleLevel = Literal["error", "warning", "note", "off"]


class ConfirmedBy(TypedDict):
    commit: str
    author: str
    sealed: bool


class ImpactPair(CaseName):
    case_changed: bool
    status: Status
    label: str
    path: FilePath
    feature_id: str
    confirmed_by: Annotated[ConfirmedBy | None, "The latest trailer that stands."]
    voided_by: Annotated[str | None, "For an open pair, the commit that voided its latest trailer."]
    trailer: Annotated[str | None, "For an open pair, the line that would confirm it."]


class FieldDifference(TypedDict):
    field: Annotated[str, "A field's name, or for a whole file, a place in it."]
    before: str | None
    after: str | None


class SourcePlace(TypedDict):
    path: str | None
    line: int | None
    whole_file_reason: WholeFileReason


class ImpactRequirement(RequirementName):
    source: Source
    spec_changed: bool
    feature_ids: list[str]
    cases: Annotated[list[ImpactPair], "Only pairs with a changed side."]
    label: RequirementLabel
    path: FilePath
    change: ChangeKind | None
    differences: Annotated[list[FieldDifference], "Very long values are cut."]
    source_text: Annotated[SourcePlace | None, "Null for a native requirement."]


class StepDifference(TypedDict):
    change: Literal["removed", "added"]
    phase: int
    kind: Literal["step", "result"]
    text: str


class ChangedCase(CaseName):
    path: FilePath
    change: ChangeKind
    differences: list[StepDifference]


class ChangedFeature(TypedDict):
    feature_id: str
    feature_uid: str | None
    path: FilePath
    change: Literal["added", "modified", "removed"]


class ChangedLink(RequirementName, CaseName):
    pass


class RemovedCase(CaseName):
    path: FilePath
    requirement_ids: list[str]


class RemovedRequirement(RequirementName):
    path: FilePath
    case_ids: list[str]


class RenameEntry(TypedDict):
    kind: Literal["requirement", "feature", "behavior", "case", "source"]
    uid: str | None
    from_id: str
    to_id: str
    from_path: str
    to_path: str


class PinEntry(TypedDict):
    requirement_id: str
    source_locator: Annotated[str, "From the project root."]
    pinned_revision: str
    head_revision: Annotated[str | None, "Null if the source is missing."]
    rule: Annotated[str, "A rule of `pins`, such as `stale-pin`, `unverifiable-pin`, `pin-behind` or `missing-source`."]
    severity: RuleLevel
    path: FilePath
    moved_to: Annotated[str | None, "The file that now holds the node."]


class RefusedTrailer(TypedDict):
    commit: str
    line: Annotated[str, "The line's text."]
    reason: str
    help: str


class AcceptedTrailer(ConfirmedBy):
    requirement_id: Annotated[str, "As in the trailer's commit."]
    case_id: str
    line: str


class VoidTrailer(AcceptedTrailer):
    voided_by: Annotated[str, "The trailer's own commit if its seal does not fit."]
    reason: str


class UnreadableEntry(TypedDict):
    commit: str
    path: str
    reason: str


class StatusCounts(TypedDict):
    unconfirmed: int
    followed_up: int
    confirmed: int


class StructureFields(TypedDict):
    changed_features: list[ChangedFeature]
    cases_without_requirement: Annotated[list[CaseName], "Changed cases only."]
    added_links: Annotated[list[ChangedLink], "Between things that exist at both ends of the range."]
    removed_links: list[ChangedLink]
    removed_cases: list[RemovedCase]
    removed_requirements: list[RemovedRequirement]
    requirements_without_case: Annotated[list[RequirementName], "Changed requirements only."]
    requirements_that_lost_last_case: list[RequirementName]
    renames: Annotated[list[RenameEntry], "Renames and moves. For `source`, the paths are those of source files."]
    formatting_only: Annotated[list[RequirementName], "Those whose node differs in white space alone."]
    sources_without_change: Annotated[list[str], "Changed source files with no changed tracked node."]


class ImpactReport(StructureFields):
    """The output of `impact --format json`. Paths run from the Git top level, and commit ids are full."""

    schema_version: SchemaVersion
    record_kind: Literal["change_impact", "change_impact_worktree"]
    rule_version: RuleVersion
    base_commit: Annotated[str | None, "The base, resolved. Null if the branch has no commit yet."]
    head_commit: Annotated[str, "`worktree` under `--worktree`."]
    requirements: Annotated[
        list[ImpactRequirement], "Each that changed, has a changed case or has a changed feature, by id."
    ]
    stale_pins: Annotated[list[PinEntry], "Every stale pin at head, also those at note level."]
    rejected_trailers: Annotated[list[RefusedTrailer], "Oldest commit first."]
    producer: Producer
    project: ProjectRoot
    merge_base: Annotated[str | None, "The first of `merge_bases`."]
    merge_bases: list[str]
    commit_count: Annotated[int, "0 means that nothing was compared."]
    config_changed: Annotated[bool, "Whether the range changes `hooks.yml`."]
    counts: StatusCounts
    affected_cases: Annotated[list[CaseName], "The tests to run again."]
    changed_cases: list[ChangedCase]
    dangling_links: Annotated[
        list[str], "Linked values that are no requirement's UID. Their pairs are not in the report."
    ]
    removed_projects: Annotated[list[str], "The roots of projects that only the merge base has."]
    missing_sources: list[PinEntry]
    void_trailers: list[VoidTrailer]
    other_confirmations: Annotated[list[AcceptedTrailer], "Trailers that stand for pairs with no changed side."]
    uncounted_trailers: list[RefusedTrailer]
    unreadable_files: Annotated[list[UnreadableEntry], "They count as absent in that commit."]
