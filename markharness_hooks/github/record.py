"""The Action's JSON report: all that is needed to write to a pull request, with no repository at hand."""

import os
from pathlib import Path

from markharness_hooks.analysis.impact import PRODUCER, Record
from markharness_hooks.errors import CannotCheck
from markharness_hooks.findings import Verdict
from markharness_hooks.git.repository import Repository
from markharness_hooks.github.anchors import anchors_of
from markharness_hooks.github.event import Event
from markharness_hooks.github.judgement import Judgement, judge
from markharness_hooks.github.record_shapes import ACTION_REPORT, VERIFICATION
from markharness_hooks.github.untrusted import read_json
from markharness_hooks.knowledge.paths import in_project
from markharness_hooks.report.json_output import findings_record
from markharness_hooks.runner.workspace import Workspace

# The lists of an impact report that can be filled by a range that changes no file under `.markharness/`.
_SIGNS_OF_IMPACT = (
    "requirements",
    "formatting_only",
    "sources_without_change",
    "rejected_trailers",
    "uncounted_trailers",
    "void_trailers",
    "other_confirmations",
)


def assess(workspace: Workspace, event: Event, base: str | None) -> tuple[Judgement, Record]:
    try:
        judgement = judge(workspace, event, base)
    except CannotCheck as obstacle:
        judgement = Judgement(Verdict(list(obstacle.findings), None, obstacle), event.head)
    return judgement, findings_record(judgement.verdict) | {
        "record_kind": "action_report",
        "producer": PRODUCER,
        "head_commit": judgement.head,
        "pull_request": event.pull_request,
        "touched": _touches_anything(workspace.repository, judgement),
        "impacts": list(judgement.impacts),
        "anchors": anchors_of(workspace.repository, judgement.impacts) if event.pull_request else [],
        "verification": None,
        "verification_error": None,
    }


def relayed_record(path: str, event: Event) -> Record:
    """The report of the run that started this one. That run may have been a stranger's code."""
    if event.payload["workflow_run"]["event"] != "pull_request":
        raise CannotCheck(
            "the run that started this one was not for a pull request",
            "give the job `if: github.event.workflow_run.event == 'pull_request'`",
        )
    remedy = "upload the Action's `report` output, and use one version of the Action in both workflows"
    record: Record = read_json(Path(path), ACTION_REPORT, "the report", remedy)
    if record["head_commit"] != event.head:
        raise CannotCheck("the report is for another commit than its run", remedy)
    return record


def verification_fields(path: str, event: Event, head: str | None) -> Record:
    remedy = "write it with `markharness-hooks verify --output FILE` in an earlier step"
    try:
        found = read_json(Path(path), VERIFICATION, "the verification report", remedy)
    except CannotCheck as error:
        return {"verification_error": f"{error.message}; {error.help}"}
    is_current = found["head_commit"] is not None and found["head_commit"] in (head, event.checked_out)
    return {"verification": found | {"is_current": is_current}}


def _touches_anything(repository: Repository, judgement: Judgement) -> bool:
    span = judgement.verdict.range
    if span is None or judgement.verdict.obstacle or not span.merge_bases:
        return True
    if any(report[key] for report in judgement.impacts for key in _SIGNS_OF_IMPACT):
        return True
    if any(finding.rule == "removed-project" for finding in judgement.verdict.findings):
        return True
    folders = tuple(in_project(project.root, "") for project in judgement.projects)
    changed = repository.run("diff-tree", "-r", "-z", "--name-only", span.merge_bases[0], str(span.head), "--")
    return any(path.startswith(folders) for path in os.fsdecode(changed).split("\0"))
