"""Run all four checks and Change Impact on the event of a GitHub Actions job, and report to its pull request.

Reads GITHUB_EVENT_NAME, GITHUB_EVENT_PATH, GITHUB_REPOSITORY, GITHUB_API_URL, GITHUB_SERVER_URL and GITHUB_TOKEN.
Outside a job, `--dry-run` shows the comment for the current branch.
"""

import posixpath
import sys
from argparse import ArgumentParser, Namespace

from markharness_hooks.analysis.impact import Record
from markharness_hooks.cli.options import add_base, add_no_cache, workspace_of
from markharness_hooks.cli.output import print_document, print_notice, print_text, report_stop
from markharness_hooks.github import job
from markharness_hooks.github.comment import Texts, texts_of
from markharness_hooks.github.event import Event, variable
from markharness_hooks.github.received import relayed_record, verification_fields
from markharness_hooks.github.record import assess
from markharness_hooks.model.errors import CannotCheck
from markharness_hooks.model.findings import Verdict
from markharness_hooks.report.findings.annotations import annotation, render_annotations
from markharness_hooks.report.markdown import prose
from markharness_hooks.rules import Severity
from markharness_hooks.text import printable

EXAMPLE = "markharness-hooks github --dry-run --base origin/main"

_ACTIONS_LOGIN = "github-actions[bot]"
_FAILING = {"error": (Severity.ERROR,), "warning": (Severity.ERROR, Severity.WARNING), "never": ()}


def configure(parser: ArgumentParser) -> None:
    add_base(parser)
    parser.add_argument("--dry-run", action="store_true", help="print the comment, and post nothing")
    parser.add_argument("--fail-on", choices=_FAILING, default="error", help="what gives exit code 1 (default: error)")
    for flag, what in (("--comment", "keep one comment"), ("--review-comments", "comment on changed lines")):
        parser.add_argument(
            flag, choices=("true", "false"), type=str.lower, default="true", help=f"{what} (default: true)"
        )
    parser.add_argument("--login", help=f"who the token posts as (default: {_ACTIONS_LOGIN})")
    parser.add_argument("--template", metavar="PATH", help="the comment's template, from the Git top level")
    parser.add_argument("--verify-report", metavar="FILE", help="add what `verify --output FILE` wrote to the comment")
    parser.add_argument("--output", metavar="FILE", help="write the JSON report here (default: under RUNNER_TEMP)")
    parser.add_argument("--from-report", metavar="FILE", help="on `workflow_run`: post that run's JSON report")
    add_no_cache(parser)


def run(arguments: Namespace) -> int:
    # An input that a workflow leaves out arrives as an empty value.
    vars(arguments).update({name: None for name, value in vars(arguments).items() if value == ""})
    try:
        return _run(Event.from_environment(), arguments)
    except CannotCheck as stop:
        if variable("GITHUB_ACTIONS"):
            _annotate(render_annotations(Verdict([], None, stop)), arguments)
            job.add_to_summary(f"\nChange Impact stopped: {prose(stop.message)}<br>Help: {prose(stop.help)}\n")
        raise


def _run(event: Event, arguments: Namespace) -> int:
    if (event.name == "workflow_run") != bool(arguments.from_report):
        raise CannotCheck(
            "`--from-report` and the `workflow_run` event only go together",
            "set the `from-report` input in the `workflow_run` workflow, and nowhere else",
        )
    if event.name is None and not arguments.dry_run:
        raise CannotCheck("`GITHUB_EVENT_NAME` is not set", "outside GitHub Actions, pass `--dry-run`")
    if event.name == "push" and event.head is None:
        print_notice("This push deletes a branch or a tag, so nothing was compared.")
        return 0
    if arguments.from_report:
        record = relayed_record(arguments.from_report, event)
        _deliver(event, record, texts_of(record, event), arguments)
        return 0
    return _check(event, arguments)


def _check(event: Event, arguments: Namespace) -> int:
    with workspace_of(arguments) as workspace:
        judgement, record = assess(workspace, event, arguments.base)
        if arguments.verify_report:
            record |= verification_fields(arguments.verify_report, event, judgement.head)
        texts = texts_of(record, event, judgement.projects, arguments.template)
    job.set_outputs(record, job.save_report(record, arguments.output))
    if event.name:
        _annotate(render_annotations(judgement.verdict), arguments)
    if record["verification_error"]:
        _remark(record["verification_error"], Severity.ERROR, event, arguments)
    _deliver(event, record, texts, arguments)
    return CannotCheck.exit_code if record["verification_error"] else _exit_code(judgement.verdict, arguments)


def _deliver(event: Event, record: Record, texts: Texts, arguments: Namespace) -> None:
    job.add_to_summary(texts.summary)
    if texts.template_problem:
        _remark(texts.template_problem, Severity.WARNING, event, arguments)
    comment, review_comments = arguments.comment == "true", arguments.review_comments == "true"
    if arguments.dry_run:
        (print_text if variable("GITHUB_ACTIONS") else print_document)(texts.comment)
    elif record["pull_request"] and (comment or review_comments):
        from markharness_hooks.github.publishing import Wishes, publish

        directory = posixpath.normpath(arguments.dir) if arguments.dir else ""
        wishes = Wishes(comment, review_comments, arguments.login or _ACTIONS_LOGIN, directory)
        for text, severity in publish(event, record, texts.comment, wishes):
            _remark(text, severity, event, arguments)


def _remark(text: str, severity: Severity | None, event: Event, arguments: Namespace) -> None:
    if severity and event.name:
        _annotate(annotation(severity, [text], {"title": "Change Impact"}), arguments)
        job.add_to_summary(f"\n> Note: {prose(text)}\n")
    else:
        print_notice(printable(text))


def _annotate(commands: str, arguments: Namespace) -> None:
    """The runner reads both streams. In a dry run, standard output is the comment alone."""
    if arguments.dry_run:
        sys.stderr.write(commands)
    else:
        print_document(commands)


def _exit_code(verdict: Verdict, arguments: Namespace) -> int:
    if verdict.obstacle:
        return report_stop(CannotCheck(verdict.obstacle.message, verdict.obstacle.help), arguments)
    return int(any(finding.severity in _FAILING[arguments.fail_on] for finding in verdict.findings))
