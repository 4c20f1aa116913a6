"""What `inventory` prints."""

from typing import Annotated, Literal, NotRequired, TypedDict

from markharness_hooks.model.payloads.common import (
    CaseName,
    FilePath,
    Gap,
    Mode,
    Producer,
    ProjectRoot,
    RequirementLabel,
    RequirementName,
    SchemaVersion,
    Source,
)
from markharness_hooks.model.payloads.details import PhaseEntry

_Tracked = Annotated[bool, "Present if it is tracked in place."]


class InventoryRequirement(RequirementName):
    source: Source
    label: RequirementLabel
    summary: Annotated[str | None, "The start of its wording, on one line."]
    axes: list[str]
    path: FilePath
    tracked: NotRequired[_Tracked]


class InventoryFeature(TypedDict):
    feature_id: str
    feature_uid: str | None
    label: str
    axes: list[str]
    requirement_ids: Annotated[list[str], "Those that the feature itself lists."]
    path: FilePath


class InventoryCase(CaseName):
    case_revision: Annotated[str, "Changes with the steps and results."]
    label: str
    feature_id: Annotated[str, "Empty if it is tracked."]
    behavior_id: Annotated[str, "Empty if it is tracked."]
    phases: NotRequired[Annotated[list[PhaseEntry], "In order. Empty if it is tracked."]]
    axes: list[str]
    path: FilePath
    tracked: NotRequired[_Tracked]


class InventoryLink(TypedDict):
    requirement_id: str
    case_id: str


class InventoryBinding(TypedDict):
    case_id: Annotated[str | None, "Null if no case has the UID."]
    case_uid: str
    mode: Mode
    reference: str | None


class InventoryPin(TypedDict):
    requirement_id: str
    source_locator: str
    source_key: str
    pinned_revision: str
    head_revision: Annotated[str | None, "The source file's blob id; null if it is missing."]


class Inventory(TypedDict):
    """What `markharness-hooks inventory` prints. Lists are sorted by id; bindings by case UID."""

    schema_version: SchemaVersion
    record_kind: Literal["inventory"]
    producer: Producer
    project: ProjectRoot
    requirements: list[InventoryRequirement]
    features: list[InventoryFeature]
    cases: list[InventoryCase]
    links: Annotated[list[InventoryLink], "Every pair."]
    bindings: list[InventoryBinding]
    pins: Annotated[list[InventoryPin], "One for each external requirement. It is stale if the revisions differ."]
    gaps: list[Gap]
