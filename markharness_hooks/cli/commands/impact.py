"""Show the requirements, features and test cases that a branch touches, and what changed in each."""

from argparse import ArgumentParser, Namespace

from markharness_hooks.analysis.impact import has_findings, impact_report
from markharness_hooks.cli.options import (
    REPORT_FORMATS,
    add_format,
    add_no_cache,
    add_range_options,
    workspace_of,
)
from markharness_hooks.cli.output import print_document, print_notice, print_text, style_for
from markharness_hooks.model.errors import CannotCheck
from markharness_hooks.model.payloads.common import CaseName
from markharness_hooks.model.payloads.impact import ImpactReport
from markharness_hooks.report.findings.text import describe_range
from markharness_hooks.report.impact.selection import SELECTORS
from markharness_hooks.report.impact.text import render_impact
from markharness_hooks.runner.branch import Branch, open_branch
from markharness_hooks.text import listed

EXAMPLE = """markharness-hooks impact
markharness-hooks impact --base v1.4.0 --format html > impact.html
selection=$(markharness-hooks impact --select pytest) && pytest -m "$selection"
"""


def configure(parser: ArgumentParser) -> None:
    add_range_options(parser)
    parser.add_argument("--worktree", action="store_true", help="count the uncommitted files as one more commit")
    parser.add_argument(
        "--fail-on-findings",
        action="store_true",
        help="exit 1 if a pair is not confirmed or `pins` has an error",
    )
    add_format(parser, REPORT_FORMATS)
    parser.add_argument(
        "--select",
        choices=SELECTORS,
        help="print only what picks the affected cases: a pattern for `--grep`, an expression for `-m`, or UIDs",
    )
    add_no_cache(parser)


def run(arguments: Namespace) -> int:
    if arguments.worktree and arguments.head not in (None, "HEAD"):
        raise CannotCheck("`--worktree` builds on HEAD, so `--head` cannot be used with it", "leave out one of them")
    if arguments.select and arguments.format != "text":
        raise CannotCheck("`--select` prints no report, so `--format` cannot be used with it", "leave out one of them")
    with workspace_of(arguments) as workspace:
        uncommitted = workspace.working_files() if arguments.worktree else None
        branch = open_branch(workspace, arguments.base, arguments.head, uncommitted=uncommitted, one_project=True)
        assessment = branch.assessment(branch.projects[0])
        report = impact_report(assessment, brief=arguments.format == "text" and not arguments.select)
        _print(report, branch, arguments)
    return int(arguments.fail_on_findings and has_findings(report))


def _print(report: ImpactReport, branch: Branch, arguments: Namespace) -> None:
    if arguments.select:
        _print_selection(report["affected_cases"], branch, arguments.select)
    elif arguments.format == "text":
        print_text(render_impact(report, describe_range(branch.range), style_for(arguments)))
    elif arguments.format == "json":
        from markharness_hooks.report.json_output import render_json

        print_document(render_json(report))
    elif arguments.format == "markdown":
        from markharness_hooks.report.impact.markdown import render_impact_markdown

        print_document(render_impact_markdown(report, branch.projects[0]))
    else:
        from markharness_hooks.report.impact.html import render_impact_html

        print_document(render_impact_html(report, branch.projects[0]))


def _print_selection(cases: list[CaseName], branch: Branch, runner: str) -> None:
    from markharness_hooks.analysis.results import case_ids_in_tests

    uids_by_id = {case["case_id"]: case["case_uid"] for case in cases if case["case_uid"]}
    used_ids = case_ids_in_tests(branch.workspace.repository) if uids_by_id and runner != "uids" else set()
    print_document(SELECTORS[runner](list(uids_by_id.values()), sorted(used_ids.intersection(uids_by_id))))
    if not cases:
        print_notice(f"No case is affected in {describe_range(branch.range)}, so this selects no test.")
    if nameless := [case["case_id"] for case in cases if not case["case_uid"]]:
        print_notice(
            f"Affected, but without a UID and so not selected: {listed(nameless)}. "
            "Give them one with `markharness-hooks validate --fix`."
        )
