"""The findings about removed cases and requirements, links, and requirements that have no case."""

from collections.abc import Iterator

from markharness_hooks.analysis.structure import Structure
from markharness_hooks.checks.alignment import rules
from markharness_hooks.model.findings import Finding, Place
from markharness_hooks.model.requirements import Requirement
from markharness_hooks.project.places import Places
from markharness_hooks.text import listed, quoted


def structure_findings(structure: Structure, places: Places) -> Iterator[Finding]:
    for requirement, case in structure.removed_links:
        message = f"{quoted(case.id)} no longer tests {quoted(requirement.id)}"
        yield Finding.of(rules.REMOVED_LINK, message, "if that was not meant, put the UID back", places.of_links(case))

    for requirement, cases in structure.removed_requirements:
        if cases:
            message = f"{quoted(requirement.id)} was removed; its cases were {listed(case.id for case in cases)}"
            yield Finding.of(rules.REMOVED_LINK, message, "remove or relink those cases", Place(requirement.path))

    for case, requirements in structure.removed_cases:
        message = f"{quoted(case.id)} was removed"
        if requirements:
            message += f"; it tested {listed(requirement.id for requirement in requirements)}"
        yield Finding.of(rules.REMOVED_CASE, message, "if that was not meant, restore it from Git", Place(case.path))

    lost_last_case = {requirement.address for requirement in structure.lost_last_case}
    for requirement in structure.requirements_without_case:
        if requirement.address not in lost_last_case:
            yield _untested(requirement, "is new or changed, and has no test case")
    for requirement in structure.lost_last_case:
        yield _untested(requirement, "lost its last test case")

    for requirement, case in structure.added_links:
        message = f"{quoted(case.id)} now tests {quoted(requirement.id)}"
        yield Finding.of(rules.ADDED_LINK, message, "check that its steps cover the requirement", places.of_links(case))


def _untested(requirement: Requirement, what: str) -> Finding:
    help = "write a scenario, and list the requirement's UID in its feature's `requirement_uids`"
    return Finding.of(
        rules.UNTESTED_REQUIREMENT, f"{quoted(requirement.id)} {what}", help, Place(requirement.path, 1, 1)
    )
