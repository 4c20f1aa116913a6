"""`alignment`: no requirement changed without its test, and no test without its requirement."""

from collections.abc import Iterator

from markharness_hooks.analysis.alignment import Pair, State
from markharness_hooks.analysis.impact import Assessment
from markharness_hooks.analysis.seals import suggested_line, why_unconfirmable
from markharness_hooks.analysis.structure import Structure
from markharness_hooks.formats.knowledge.entities import Case, Entity
from markharness_hooks.formats.knowledge.paths import CONFIG, MARKER, in_project
from markharness_hooks.model.findings import Finding, Place
from markharness_hooks.project.places import Places
from markharness_hooks.project.snapshot import Snapshot
from markharness_hooks.text import abbreviated, counted, listed, printable, quoted


def check(assessment: Assessment) -> Iterator[Finding]:
    alignment = assessment.alignment
    project = alignment.project
    places = Places(project.files.repository.objects)
    both_new = 0
    for pair in alignment.pairs:
        if pair.is_new_on_both_sides:
            both_new += 1
        elif pair.state is not State.CONFIRMED:
            yield _open_pair(pair, project, places)
    yield from _structure(Structure(alignment), places)
    if both_new:
        message = f"{counted(both_new, 'pair')} with both sides new"
        yield Finding("new-pairs", message, "nothing to do; `markharness-hooks impact` lists them")
    for commit, path, reason in assessment.unreadable:
        message = f"this file counts as absent in {abbreviated(commit)}: {reason}"
        help = "nothing to fix now; a pair that it belongs to needs a trailer"
        yield Finding("unreadable-history", message, help, Place(path, commit=commit))
    for root in assessment.removed_projects:
        message = "this project was removed or moved, so its pairs were not compared"
        yield Finding("removed-project", message, "merge a move apart from any edit", Place(in_project(root, MARKER)))
    if assessment.config_changed:
        message = "the range changes this file, and is judged by its new version"
        yield Finding(
            "config-changed", message, "review that change too", Place(in_project(project.root, CONFIG), 1, 1)
        )


def _open_pair(pair: Pair, project: Snapshot, places: Places) -> Finding:
    requirement, case = quoted(pair.requirement.id), quoted(pair.case.id)
    rule = "unconfirmed-pair"
    if pair.state is State.FOLLOWED_UP:
        rule = "followed-up-pair"
        message = f"{requirement} and its case {case} both changed, but no review of the pair is recorded"
        help = "if they agree, confirm the pair with a trailer"
    elif pair.requirement_change and pair.case_change:
        message = f"{requirement} and its case {case} may not have changed together: "
        unreadable = pair.requirement_change.in_doubt or pair.case_change.in_doubt
        message += "one was unreadable at the merge base" if unreadable else "no one merge base shows that"
        help = "compare them, and confirm the pair with a trailer"
    elif pair.requirement_change:
        message = f"{requirement} {'is new' if pair.requirement_change.is_new else 'changed'}, but its case {case} "
        message += "did not change" if pair.requirement_change.is_new else "did not"
        help = f"update {printable(pair.case.path)}, or confirm the pair with a trailer"
    elif pair.case_change and pair.case_change.is_new:
        rule = "new-case"
        message = f"{case} is a new case of {requirement}"
        help = "if it fits the requirement, confirm the pair with a trailer"
    else:
        message = f"{case} changed, but its requirement {requirement} did not"
        home = _requirement_text(pair, project, places).path
        help = f"update {printable(str(home))}, or confirm the pair with a trailer"
    if pair.last_void:
        message += f"; the review in {abbreviated(pair.last_void.commit.id)} is void: {pair.last_void.void_reason}"
    if obstacle := why_unconfirmable(project, pair.requirement, pair.case):
        help = f"no trailer can confirm the pair while {obstacle[0]}: {obstacle[1]}"
    place = _requirement_text(pair, project, places) if pair.requirement_change else _case_steps(pair, places)
    line = suggested_line(project, pair.requirement, pair.case)
    return Finding(rule, message, help, place._replace(excerpt=None), trailers=(line,) if line else ())


def _requirement_text(pair: Pair, project: Snapshot, places: Places) -> Place:
    requirement = pair.requirement
    if requirement.is_external:
        source = project.source_text(requirement)
        if source.oid is None:
            return places.of(requirement, "source_locator")
        return Place(source.path, source.node.line if source.node else 1, 1)
    old = pair.requirement_change and pair.requirement_change.before
    before = old.fields if isinstance(old, Entity) else {}
    edited = (name for name in reversed(requirement.fields) if requirement.fields[name] != before.get(name))
    return places.of(requirement, next((name for name in edited if name not in ("id", "uid")), "label"))


def _case_steps(pair: Pair, places: Places) -> Place:
    old = pair.case_change and pair.case_change.before
    if isinstance(old, Case) and old.scenario.fields["phases"] == pair.case.scenario.fields["phases"]:
        return places.of(pair.case.behavior, "procedures")
    return places.of(pair.case.scenario, "phases")


def _structure(structure: Structure, places: Places) -> Iterator[Finding]:
    restore = "if that was not meant, restore it from Git"
    for requirement, case in structure.removed_links:
        message = f"{quoted(case.id)} no longer tests {quoted(requirement.id)}"
        yield Finding("removed-link", message, "if that was not meant, put the UID back", _link_place(case, places))
    for requirement, cases in structure.removed_requirements:
        if cases:
            message = f"{quoted(requirement.id)} was removed; its cases were {listed(case.id for case in cases)}"
            yield Finding("removed-link", message, "remove or relink those cases", Place(requirement.path))
    for case, requirements in structure.removed_cases:
        tested = f"; it tested {listed(requirement.id for requirement in requirements)}" if requirements else ""
        yield Finding("removed-case", f"{quoted(case.id)} was removed{tested}", restore, Place(case.path))
    untested = {r.path: (r, "is new or changed, and has no test case") for r in structure.requirements_without_case}
    untested |= {r.path: (r, "lost its last test case") for r in structure.lost_last_case}
    for requirement, what in untested.values():
        help = "write a scenario, and list the requirement's UID in its feature's `requirement_uids`"
        yield Finding("untested-requirement", f"{quoted(requirement.id)} {what}", help, Place(requirement.path, 1, 1))
    for requirement, case in structure.added_links:
        message = f"{quoted(case.id)} now tests {quoted(requirement.id)}"
        yield Finding("added-link", message, "check that its steps cover the requirement", _link_place(case, places))


def _link_place(case: Case, places: Places) -> Place:
    holder = case.scenario if case.scenario.fields.get("requirement_uids") else case.feature
    return places.of(holder, "requirement_uids")._replace(excerpt=None)
