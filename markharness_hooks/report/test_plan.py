"""The cases of a release scope with their steps, for those who will run them. It holds no result."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from markharness_hooks.project.bindings import bindings_of
from markharness_hooks.project.snapshot import Snapshot
from markharness_hooks.report import markdown
from markharness_hooks.report.case_text import case_text
from markharness_hooks.report.spreadsheet import render_csv
from markharness_hooks.report.templating import render_template


class PlanRow(NamedTuple):
    """The columns of the CSV. A UID that no case has gives a row with no `case_id`."""

    case_id: str = ""
    title: str = ""
    requirements: str = ""
    steps: str = ""
    expected_results: str = ""
    binding: str = ""
    reference: str = ""
    case_uid: str = ""


def plan_rows(project: Snapshot, case_uids: Sequence[str]) -> list[PlanRow]:
    """By case id, then the absent UIDs."""
    chosen = set(case_uids)
    cases = {str(case.uid): case for case in project.cases() if case.uid in chosen}
    requirement_ids = defaultdict(list)
    for requirement, case in project.pairs_of_cases(cases.values()):
        requirement_ids[case.uid].append(requirement.id)
    bindings = bindings_of(project)
    rows = []
    for uid, case in cases.items():
        text = case_text(case)
        requirements = ", ".join(sorted(requirement_ids[uid]))
        row = PlanRow(case.id, case.title, requirements, text.steps, text.results, case_uid=uid)
        if uid in bindings:
            row = row._replace(binding=bindings[uid].mode, reference=bindings[uid].reference or "")
        rows.append(row)
    absent = "(absent: no case has this UID)"
    return rows + [PlanRow(title=absent, case_uid=uid) for uid in case_uids if uid not in cases]


def render_plan_csv(rows: list[PlanRow]) -> str:
    return render_csv(PlanRow._fields, rows)


def render_plan_markdown(rows: list[PlanRow], release_id: str, commit: str) -> str:
    context = {
        "release_id": release_id,
        "commit": commit,
        "cases": [row for row in rows if row.case_id],
        "absent": [row.case_uid for row in rows if not row.case_id],
    }
    return render_template("test_plan.md.j2", context, markdown.FILTERS)
