"""The problems that only a view of the whole project shows.

Each test runs on whole index columns first, and opens only the units that it then suspects.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from markharness_hooks.formats.knowledge.feature_unit import duplicate_id
from markharness_hooks.formats.knowledge.misplaced import misplaced_in_project
from markharness_hooks.formats.knowledge.units import KnowledgeUnit, Unit
from markharness_hooks.model.problems import Problem
from markharness_hooks.project.snapshot import Snapshot
from markharness_hooks.store.section import Section
from markharness_hooks.text import quoted


class FileProblem(NamedTuple):
    path: str
    oid: str | None
    problem: Problem


class PlacedFile(NamedTuple):
    path: str
    oid: str
    fields: dict[str, Any]


def blocking_problems(project: Snapshot) -> list[FileProblem]:
    """What could change a verdict: a report made in spite of these would look whole and not be."""
    sections = (project.requirement_units, project.feature_units)
    found = [problem for section in sections for problem in unit_problems(section, "blocking")]
    return [problem for problem in found if problem.problem.blocking] + list(structural_problems(project))


def unit_problems(section: Section[Any], *levels: str) -> Iterator[FileProblem]:
    present = set(levels).intersection(section.values("problems"))
    unit: Unit
    for unit in section.units_that_may_hold("problems", present) if present else ():
        yield from (FileProblem(path, unit.files[path].oid, problem) for path, problem in unit.problems)


def structural_problems(project: Snapshot) -> Iterator[FileProblem]:
    yield from (FileProblem(path, None, problem) for path, problem in misplaced_in_project(project.files, project.root))
    for section in (project.requirement_units, project.feature_units):
        if ids := repeated(section.values("id")):
            units: Iterable[KnowledgeUnit] = section.units_that_may_hold("id", ids)
            tops = [PlacedFile(path, *unit.files[path][1:3]) for unit in units for path in unit.placed[:1]]
            for record, first in later_holders(tops, "id"):
                yield FileProblem(record.path, record.oid, duplicate_id(record.fields["id"], first.path))
    if uids := repeated(project.requirement_units.values("uid") + project.feature_units.values("uid")):
        for record, first in later_holders(records_that_may_hold(project, "uid", uids), "uid"):
            message = f"the UID {record.fields['uid']} is also used by {quoted(first.path)}"
            help = "in the copy, remove the `uid` line and run `markharness-hooks validate --fix` for a new one"
            yield FileProblem(record.path, record.oid, Problem("duplicate-uid", message, help, ("uid",), blocking=True))
    yield from _case_id_collisions(project)


def dangling_links(project: Snapshot) -> set[str]:
    return set(project.feature_units.values("link")).difference(project.requirement_units.values("uid"))


def records_that_may_hold(project: Snapshot, column: str, values: set[str]) -> Iterator[PlacedFile]:
    for section in (project.requirement_units, project.feature_units):
        yield from records_in(section.units_that_may_hold(column, values))


def records_in(units: Iterable[KnowledgeUnit]) -> Iterator[PlacedFile]:
    return (PlacedFile(path, *unit.files[path][1:3]) for unit in units for path in unit.placed)


def repeated(values: list[str]) -> set[str]:
    if len(set(values)) == len(values):
        return set()
    return {value for value, count in Counter(values).items() if count > 1}


def later_holders(records: Iterable[PlacedFile], field: str) -> Iterator[tuple[PlacedFile, PlacedFile]]:
    """Each record whose value in `field` an earlier one has too, with that one."""
    first: dict[str, PlacedFile] = {}
    for record in records:
        if (value := record.fields.get(field)) and first.setdefault(value, record) is not record:
            yield record, first[value]


def _case_id_collisions(project: Snapshot) -> Iterator[FileProblem]:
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
                yield FileProblem(
                    case.path, case.scenario.oid, Problem("duplicate-case-id", message, help, ("id",), True)
                )
