"""The digest that ties a trailer to the text that was read. It lives in people's history and can never change."""

import hashlib

from markharness_hooks.formats.knowledge.entities import Case, Entity
from markharness_hooks.formats.trailers import SEAL_DIGITS, trailer_line, upstream_trailer_line
from markharness_hooks.project.config import Config
from markharness_hooks.project.snapshot import Snapshot

# Spelt out, so that a change of the defaults cannot reach a seal.
_SETTINGS = Config(granularity="node", ignore_fields=("related_issues",))


def seal_of(project: Snapshot, requirement: Entity, case: Case) -> str:
    content = project.content_digest(requirement, _SETTINGS)
    text = f"markharness-hooks:seal:v1\0{requirement.uid}\0{content}\0{case.uid}\0{case.revision}"
    return hashlib.sha256(text.encode()).hexdigest()[:SEAL_DIGITS]


def why_unconfirmable(project: Snapshot, requirement: Entity, case: Case) -> tuple[str, str] | None:
    """The cause and the remedy, if no trailer can confirm this pair as it is."""
    if case.scenario.uid is None:
        return f"`{case.id}` has no `uid`", "give it one with `markharness-hooks validate --fix`"
    if requirement.is_external and project.source_text(requirement).oid is None:
        return (
            f"the source file of `{requirement.id}` is missing",
            "run `markharness-hooks pins` and fix that first",
        )
    return None


def targets_for(project: Snapshot, requirement: Entity, case: Case) -> tuple[str, str]:
    """What a trailer should call the pair: by its ids, unless another project has the same ones."""
    for other in project.all_projects:
        if other is not project and other.requirements_named(requirement.id) and other.cases_named(case.id):
            return str(requirement.uid), str(case.uid)
    return requirement.id, case.id


def sealed_line(project: Snapshot, requirement: Entity, case: Case) -> str:
    return trailer_line(*targets_for(project, requirement, case), seal_of(project, requirement, case))


def suggested_line(
    project: Snapshot, requirement: Entity, case: Case, targets: tuple[str, str] | None = None
) -> str | None:
    """The trailer that would confirm the pair, in the project's style."""
    if why_unconfirmable(project, requirement, case):
        return None
    targets = targets or targets_for(project, requirement, case)
    if project.config.trailer_style == "upstream":
        return upstream_trailer_line(*targets)
    return trailer_line(*targets, None if project.config.seal == "off" else seal_of(project, requirement, case))
