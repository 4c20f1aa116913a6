"""The digest that ties a trailer to the text that was read. It lives in people's history and can never change."""

import hashlib
from typing import NamedTuple

from markharness_hooks.formats.trailers import SEAL_DIGITS, trailer_line, upstream_trailer_line
from markharness_hooks.model.cases import Case
from markharness_hooks.model.requirements import ContentSettings, Requirement
from markharness_hooks.project.snapshot import Snapshot

# Spelt out, so that a change of the defaults cannot reach a seal.
_SETTINGS = ContentSettings(granularity="node", ignore_fields=("related_issues",))


class Obstacle(NamedTuple):
    cause: str
    remedy: str


def seal_of(requirement: Requirement, case: Case) -> str:
    content = requirement.digest_under(_SETTINGS)
    if case.is_tracked:
        text = f"markharness-hooks:tracked-seal:v1\0{content}\0{case.digest}"
    else:
        text = f"markharness-hooks:seal:v1\0{requirement.uid}\0{content}\0{case.uid}\0{case.digest}"
    return hashlib.sha256(text.encode()).hexdigest()[:SEAL_DIGITS]


def why_unconfirmable(requirement: Requirement, case: Case) -> Obstacle | None:
    """Why no trailer can confirm this pair as it is."""
    for side in (case, requirement):
        if side.identity is None:
            return Obstacle(f"`{side.id}` has no `uid`", "give it one with `markharness-hooks validate --fix`")
    source = requirement.source_place
    if source and source.oid is None:
        cause = f"the source file of `{requirement.id}` is missing"
        return Obstacle(cause, "run `markharness-hooks pins` and fix that first")
    return None


def targets_for(project: Snapshot, requirement: Requirement, case: Case) -> tuple[str, str]:
    """What a trailer should call the pair: by its ids, unless another project has the same ones."""
    for other in project.all_projects:
        if other is not project and other.requirements_named(requirement.id) and other.cases_named(case.id):
            return requirement.uid or requirement.id, case.uid or case.id
    return requirement.id, case.id


def sealed_line(project: Snapshot, requirement: Requirement, case: Case) -> str:
    return trailer_line(*targets_for(project, requirement, case), seal_of(requirement, case))


def suggested_line(
    project: Snapshot, requirement: Requirement, case: Case, targets: tuple[str, str] | None = None
) -> str | None:
    """The trailer that would confirm the pair, in the project's style."""
    if why_unconfirmable(requirement, case):
        return None
    targets = targets or targets_for(project, requirement, case)
    if project.config.trailer_style == "upstream":
        return upstream_trailer_line(*targets)
    if project.config.seal == "off":
        return trailer_line(*targets, None)
    return trailer_line(*targets, seal_of(requirement, case))
