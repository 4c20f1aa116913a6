"""What `replay` prints."""

from typing import Annotated, Literal, TypedDict

from markharness_hooks.model.payloads.common import Count, Producer, SchemaVersion
from markharness_hooks.model.payloads.findings import FindingEntry


class ReplayedCommit(TypedDict):
    commit: Annotated[str, "A full commit id."]
    subject: str
    stopped: Annotated[bool, "Whether a finding is an error."]
    findings: list[FindingEntry]


class QuietestSetting(TypedDict):
    setting: Annotated[str, "A line for `hooks.yml`."]
    silenced: Annotated[Count, "How many of the stopped commits would pass with it."]


class ReplayReport(TypedDict):
    """What `markharness-hooks replay --format json` prints."""

    schema_version: SchemaVersion
    record_kind: Literal["replay"]
    producer: Producer
    settings: Annotated[Literal["project", "proposed"], "The working tree's, or those that `init --track` would write."]
    commits: Annotated[list[ReplayedCommit], "Newest first, each compared with its first parent."]
    stopped: Count
    quietest_setting: Annotated[QuietestSetting | None, "Null if no commit is stopped, or no setting would help."]
