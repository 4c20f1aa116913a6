"""The faults that only a view of the whole project shows.

Each test runs on whole index columns first, and opens only the units that it then suspects.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from markharness_hooks.git.trees import FOLDER
from markharness_hooks.knowledge.faults import Fault
from markharness_hooks.knowledge.feature_unit import FeatureUnit, duplicate_id
from markharness_hooks.knowledge.paths import JOURNAL, in_project
from markharness_hooks.knowledge.requirement_unit import RequirementUnit
from markharness_hooks.knowledge.section import Section
from markharness_hooks.knowledge.snapshot import Snapshot
from markharness_hooks.knowledge.units import KnowledgeUnit, Unit, knowledge_kind, legacy_layout
from markharness_hooks.text import quoted

# Ours and the Rust tool's. A record in any other folder of `.markharness/` was meant for `knowledge/`.
_KNOWN_FOLDERS = frozenset(
    ("knowledge", "axes", "bindings", "releases", "identity-events", "schema", "generated", "case-definitions")
) | {"changes", "executions", ".identity-staging", JOURNAL}


class Problem(NamedTuple):
    path: str
    oid: str | None
    fault: Fault


class Record(NamedTuple):
    path: str
    oid: str
    fields: dict[str, Any]


def blocking_problems(project: Snapshot) -> list[Problem]:
    """What could change a verdict: a report made in spite of these would look whole and not be."""
    sections = (project.requirement_units, project.feature_units)
    found = [problem for section in sections for problem in unit_problems(section, "blocking")]
    return [problem for problem in found if problem.fault.blocking] + list(structural_problems(project))


def unit_problems(section: Section[Any], *levels: str) -> Iterator[Problem]:
    present = set(levels).intersection(section.values("faults"))
    unit: Unit
    for unit in section.units_that_may_hold("faults", present) if present else ():
        yield from (Problem(path, unit.files[path].oid, fault) for path, fault in unit.faults)


def structural_problems(project: Snapshot) -> Iterator[Problem]:
    yield from _strays(project)
    for section in (project.requirement_units, project.feature_units):
        if ids := repeated(section.values("id")):
            units: Iterable[KnowledgeUnit] = section.units_that_may_hold("id", ids)
            tops = [Record(path, *unit.files[path][1:3]) for unit in units for path in unit.placed[:1]]
            for record, first in later_holders(tops, "id"):
                yield Problem(record.path, record.oid, duplicate_id(record.fields["id"], first.path))
    if uids := repeated(project.requirement_units.values("uid") + project.feature_units.values("uid")):
        for record, first in later_holders(records_that_may_hold(project, "uid", uids), "uid"):
            message = f"the UID {record.fields['uid']} is also used by {quoted(first.path)}"
            help = "in the copy, remove the `uid` line and run `markharness-hooks validate --fix` for a new one"
            yield Problem(record.path, record.oid, Fault("duplicate-uid", message, help, ("uid",), blocking=True))
    yield from _case_id_collisions(project)


def dangling_links(project: Snapshot) -> set[str]:
    return set(project.feature_units.values("link")).difference(project.requirement_units.values("uid"))


def records_that_may_hold(project: Snapshot, column: str, values: set[str]) -> Iterator[Record]:
    for section in (project.requirement_units, project.feature_units):
        yield from records_in(section.units_that_may_hold(column, values))


def records_in(units: Iterable[KnowledgeUnit]) -> Iterator[Record]:
    return (Record(path, *unit.files[path][1:3]) for unit in units for path in unit.placed)


def repeated(values: list[str]) -> set[str]:
    if len(set(values)) == len(values):
        return set()
    return {value for value, count in Counter(values).items() if count > 1}


def later_holders(records: Iterable[Record], field: str) -> Iterator[tuple[Record, Record]]:
    """Each record whose value in `field` an earlier one has too, with that one."""
    first: dict[str, Record] = {}
    for record in records:
        if (value := record.fields.get(field)) and first.setdefault(value, record) is not record:
            yield record, first[value]


def _case_id_collisions(project: Snapshot) -> Iterator[Problem]:
    ids = repeated(project.feature_units.values("case_id"))
    by_id = defaultdict(list)
    for unit in project.feature_units.units_that_may_hold("case_id", ids) if ids else ():
        for case in unit.cases:
            by_id[case.id].append(case)
    for first, *others in by_id.values():
        for case in others:
            # Where all three parts are equal, `duplicate-id` has said so.
            if (case.feature.id, case.behavior.id) != (first.feature.id, first.behavior.id):
                message = f"the case id {quoted(case.id)} is also that of {quoted(first.path)}"
                help = "rename one of the scenarios, so that a trailer can tell the cases apart"
                yield Problem(case.path, case.scenario.oid, Fault("duplicate-case-id", message, help, ("id",), True))


def _strays(project: Snapshot) -> Iterator[Problem]:
    """Knowledge outside the two folders that are read, which would otherwise look like an empty project."""
    files = project.files
    knowledge = in_project(project.root, "knowledge")
    homes = [in_project(project.root, kind.FOLDER) for kind in (RequirementUnit, FeatureUnit)]
    for folder in (knowledge, *homes):
        if (entry := files.entry(folder)) and entry.mode != FOLDER:
            message = "this is not a folder, and symlinks and submodules are not followed"
            yield Problem(folder, None, Fault("misnamed-file", message, "put the folder itself here", (), True))
    paths = [path for path in files.uncommitted_paths if path.startswith(f"{knowledge}/")]
    for name, entry in files.trees.children(files.trees.folder(files.tree, knowledge)).items():
        if (path := f"{knowledge}/{name}") not in homes:
            paths += files.paths_under(path) if entry.mode == FOLDER else [path]
    folder = in_project(project.root, "")
    names = {path[len(folder) :].partition("/")[0] for path in files.uncommitted_paths if path.startswith(folder)}
    for name in sorted(names.union(files.trees.children(files.trees.folder(files.tree, folder[:-1])))):
        if name not in _KNOWN_FOLDERS:
            paths += files.paths_under(folder + name)
    inside = tuple(f"{home}/" for home in homes)
    strays = sorted({path for path in paths if not path.startswith(inside) and files.entry(path)})
    for path in strays:
        parts = path.removeprefix(f"{knowledge}/").split("/")
        if parts[1:] == ["requirement.yml"] or parts[-1] == "condition.yml":
            yield Problem(path, None, legacy_layout("this file's place belongs to"))
            return
    for path in strays:
        if knowledge_kind(path.replace(".yaml", ".yml")):
            message = "this file is not read: it lies outside `knowledge/requirements/` and `knowledge/features/`"
            yield Problem(path, None, Fault("orphaned-file", message, "move its folder with `git mv`", (), True))
