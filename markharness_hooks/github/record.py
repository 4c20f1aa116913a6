"""The Action's JSON report: all that is needed to write to a pull request, with no repository at hand."""

import os

from markharness_hooks.analysis.impact import PRODUCER, Record
from markharness_hooks.formats.knowledge.paths import in_project
from markharness_hooks.git.repository import Repository
from markharness_hooks.github.anchors import anchors_of
from markharness_hooks.github.event import Event
from markharness_hooks.github.judgement import Judgement
from markharness_hooks.report.json_output import findings_record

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


def action_report(repository: Repository, judgement: Judgement, event: Event) -> Record:
    return findings_record(judgement.verdict) | {
        "record_kind": "action_report",
        "producer": PRODUCER,
        "head_commit": judgement.head,
        "pull_request": event.pull_request,
        "touched": _touches_anything(repository, judgement),
        "impacts": list(judgement.impacts),
        "anchors": anchors_of(repository, judgement.impacts) if event.pull_request else [],
        "verification": None,
        "verification_error": None,
    }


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
