"""Turns the names typed on a command line into what they name, or says what was probably meant."""

from markharness_hooks.formats.knowledge.entities import Entity, case_uid
from markharness_hooks.model.cases import Case
from markharness_hooks.model.errors import CannotCheck
from markharness_hooks.model.requirements import Requirement
from markharness_hooks.project.snapshot import Snapshot
from markharness_hooks.text import did_you_mean, listed, quoted


def named_requirement(project: Snapshot, name: str) -> Requirement:
    for requirement in project.requirements_named(name):
        return requirement
    raise _unknown("requirement", name, project.requirement_ids())


def named_feature(project: Snapshot, name: str) -> Entity:
    for feature in project.knowledge.features_named(name):
        return feature
    raise _unknown("feature", name, project.knowledge.feature_ids())


def named_axis(project: Snapshot, name: str) -> str:
    known = {*project.knowledge.axis_units.values("id"), *project.knowledge.feature_units.values("axis")}
    if name not in known:
        raise _unknown("axis", name, sorted(known))
    return name


def named_requirement_or_case(project: Snapshot, name: str) -> Requirement | Case:
    found: list[Requirement | Case] = [*project.requirements_named(name), *cases_meant_by(project, name)]
    if len(found) > 1:
        uids = listed(each.uid for each in found if each.uid)
        raise CannotCheck(f"{quoted(name)} is both a requirement and a test case", f"give a UID instead: {uids}")
    if found:
        return found[0]
    for feature in project.knowledge.features_named(name):
        raise CannotCheck(
            f"{quoted(name)} is a feature, not a requirement or a test case",
            f"list its cases with `markharness-hooks coverage --features {feature.id}`",
        )
    raise CannotCheck(
        f"there is no requirement or test case {quoted(name)}",
        case_hint(project, name, project.requirement_ids()),
    )


def cases_meant_by(project: Snapshot, name: str) -> list[Case]:
    """By case id or case UID, or else by the scenario's own UID."""
    return project.cases_named(name) or project.cases_named(case_uid(name.upper()) if name.isascii() else "")


def case_ids_by_uid(project: Snapshot) -> dict[str, str]:
    return {case.uid: case.id for case in project.knowledge.cases() if case.uid}


def case_hint(project: Snapshot, name: str, other_names: list[str]) -> str:
    case_ids = project.case_ids()
    # People often give the scenario's id, which is the end of the case id.
    if endings := sorted(each for each in case_ids if each.endswith(f"-{name}")):
        return f"did you mean {listed(endings, 3)}?"
    return did_you_mean(name, [*other_names, *case_ids], "`markharness-hooks coverage` lists the ids")


def _unknown(kind: str, name: str, known: list[str]) -> CannotCheck:
    otherwise = f"choose from {listed(sorted(known))}" if known else "the project has none at that commit"
    return CannotCheck(f"there is no {kind} {quoted(name)}", did_you_mean(name, known, otherwise))
