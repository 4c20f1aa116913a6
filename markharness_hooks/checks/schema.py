"""`validate`: every file is well formed, and every reference between files holds."""

from collections.abc import Iterator
from itertools import chain

from markharness_hooks import limits
from markharness_hooks.formats.knowledge.misplaced import skipped_link
from markharness_hooks.formats.knowledge.paths import MARKER, in_project
from markharness_hooks.git.trees import SUBMODULE, SYMLINK
from markharness_hooks.model.findings import Finding
from markharness_hooks.model.problems import Problem
from markharness_hooks.project.places import Places
from markharness_hooks.project.snapshot import Snapshot
from markharness_hooks.project.soundness import (
    FileProblem,
    PlacedFile,
    dangling_links,
    later_holders,
    records_in,
    records_that_may_hold,
    repeated,
    structural_problems,
    unit_problems,
)
from markharness_hooks.text import did_you_mean, quoted, shared_start, shortened


def check(project: Snapshot) -> Iterator[Finding]:
    uid_mode, marker_problems = _read_marker(project)
    sections = (
        *(project.requirement_units, project.feature_units, project.axis_units),
        *(project.binding_units, project.release_units, project.event_units),
    )
    problems = chain(
        marker_problems,
        *(unit_problems(section, "blocking", "other") for section in sections),
        structural_problems(project),
        _skipped_folders(project),
        _axes(project),
        _links(project),
        _forks(project),
        _bindings(project),
        _identities(project),
    )
    places = Places(project.files.repository.objects)
    findings = []
    for path, oid, problem in sorted(problems, key=lambda problem: problem.path):
        finding = places.finding(path, oid, problem)
        findings.append(
            finding._replace(rule="uid-required") if uid_mode and problem.rule == "missing-uid" else finding
        )
    return iter(sorted(findings, key=lambda finding: finding.place[:3]))


def _read_marker(project: Snapshot) -> tuple[bool, list[FileProblem]]:
    """Whether `config.toml` sets UID mode, and what is wrong with it."""
    import tomllib

    path = in_project(project.root, MARKER)
    entry = project.files.entry(path)
    [data] = project.files.repository.objects.read_each([entry.oid], limits.CONFIG_BYTES) if entry else [b""]
    try:
        if data is None:
            raise ValueError(f"it is larger than {limits.CONFIG_BYTES // 1024} KiB")
        identity = tomllib.loads(data.decode("utf-8-sig")).get("identity")
    except (ValueError, RecursionError) as error:
        cause = "it is not UTF-8" if isinstance(error, UnicodeError) else shortened(str(error), 120)
        problem = Problem("invalid-value", f"not valid TOML: {cause}", "fix it; `schema_version = 1` alone is enough")
        return False, [FileProblem(path, None, problem)]
    return isinstance(identity, dict) and identity.get("mode") == "uid", []


def _skipped_folders(project: Snapshot) -> Iterator[FileProblem]:
    for section in (project.axis_units, project.binding_units, project.release_units, project.event_units):
        if (entry := project.files.entry(section.folder)) and entry.mode in (SYMLINK, SUBMODULE):
            yield FileProblem(section.folder, None, skipped_link(entry.mode))


def _axes(project: Snapshot) -> Iterator[FileProblem]:
    registered = project.axis_units.values("id")
    if ids := repeated(registered):
        units = project.axis_units.units_that_may_hold("id", ids)
        axes = [PlacedFile(unit.path, unit.files[unit.path].oid, unit.fields) for unit in units if unit.fields]
        for record, first in later_holders(axes, "id"):
            message = f"the axis {quoted(record.fields['id'])} is also registered by {quoted(first.path)}"
            yield FileProblem(record.path, record.oid, Problem("duplicate-id", message, "remove one of them", ("id",)))
    used = {*project.requirement_units.values("axis"), *project.feature_units.values("axis")}
    if unknown := used.difference(registered):
        for record, position, axis in _items(records_that_may_hold(project, "axis", unknown), "axis", unknown):
            help = did_you_mean(axis, registered, f"register it with {quoted(f'markharness-hooks axes add {axis}')}")
            problem = Problem("unknown-axis", f"the axis {quoted(axis)} is not registered", help, ("axis", position))
            yield FileProblem(record.path, record.oid, problem)


def _links(project: Snapshot) -> Iterator[FileProblem]:
    dangling = dangling_links(project)
    if not dangling:
        return
    uids = project.requirement_units.values("uid")
    helps = {link: _link_help(project, link, uids) for link in dangling}
    records = records_in(project.feature_units.units_that_may_hold("link", dangling))
    for record, position, link in _items(records, "requirement_uids", dangling):
        message = f"no requirement has the UID {quoted(link)}"
        yield FileProblem(
            record.path,
            record.oid,
            Problem("dangling-link", message, helps[link], ("requirement_uids", position)),
        )


def _link_help(project: Snapshot, link: str, uids: list[str]) -> str:
    for _, _, fields in records_in(project.requirement_units.units_that_may_hold("id", [link])):
        if fields.get("id") == link and fields.get("uid"):
            return f"link to {quoted(link)} by its UID: write {quoted(fields['uid'])}"
        if fields.get("id") == link:
            return f"links use UIDs; give {quoted(link)} one with `markharness-hooks validate --fix`"
    if "blocking" in project.requirement_units.values("problems"):
        return "fix the requirements that cannot be read first: it may be one of them"
    remove = "remove the link, or restore the requirement"
    # UIDs issued together share their first half, so only a single slip is evidence of which one was meant.
    slips = [uid for uid in uids if (uid[:13] == link[:13] or uid[-12:] == link[-12:]) and _is_one_slip(link, uid)]
    if len(slips) != 1:
        return remove
    return f"did you mean `{slips[0]}`? Otherwise {remove}"


def _is_one_slip(typed: str, uid: str) -> bool:
    start = shared_start(typed, uid)
    return any(typed[start + here :] == uid[start + there :] for here, there in ((1, 1), (0, 1), (1, 0)))


def _forks(project: Snapshot) -> Iterator[FileProblem]:
    ids = project.feature_units.values("id")
    if unknown := set(project.feature_units.values("forked_from")).difference(ids):
        for path, oid, fields in records_in(project.feature_units.units_that_may_hold("forked_from", unknown)):
            if path.endswith("/feature.yml") and (origin := fields.get("forked_from")) in unknown:
                help = did_you_mean(str(origin), ids, "name an existing feature's id, or remove the line")
                message = f"no feature has the id {quoted(str(origin))}"
                yield FileProblem(path, oid, Problem("unknown-feature", message, help, ("forked_from",)))


def _bindings(project: Snapshot) -> Iterator[FileProblem]:
    unknown = set(project.binding_units.values("case_uid"))
    if unknown:
        unknown.difference_update(project.feature_units.values("case_uid"))
    for unit in project.binding_units.units_that_may_hold("case_uid", unknown) if unknown else ():
        if (uid := unit.fields.get("case_uid")) in unknown:
            message = f"no test case has the UID {quoted(str(uid))}"
            problem = Problem("unknown-case", message, "delete this binding, or restore the scenario", ("case_uid",))
            yield FileProblem(unit.path, unit.files[unit.path].oid, problem)


def _identities(project: Snapshot) -> Iterator[FileProblem]:
    replayed = set(project.event_units.values("identity"))
    if replayed:
        replayed.difference_update(
            project.requirement_units.values("identity"), project.feature_units.values("identity")
        )
    # What is left was renamed by hand, or deleted.
    recorded_ids = dict(identity.split(" ", 1) for identity in replayed)
    for path, oid, fields in records_that_may_hold(project, "uid", set(recorded_ids)) if recorded_ids else ():
        if "id" in fields and (recorded := recorded_ids.get(fields.get("uid", ""))):
            message = f"the id is {quoted(fields['id'])}, but its identity events end at {quoted(recorded)}"
            help = "record the rename with `markharness-hooks validate --fix`, or put the old id back"
            yield FileProblem(path, oid, Problem("identity-mismatch", message, help, ("id",)))


def _items(records: Iterator[PlacedFile], field: str, wanted: set[str]) -> Iterator[tuple[PlacedFile, int, str]]:
    for record in records:
        found = [(record, at, item) for at, item in enumerate(record.fields.get(field, ())) if item in wanted]
        yield from found[: limits.PROBLEMS_PER_FILE]
