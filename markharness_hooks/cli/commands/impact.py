"""Show the requirements, features and test cases that a branch touches, and what changed in each."""

from argparse import ArgumentParser, Namespace

from markharness_hooks.analysis.impact import Record, has_findings, impact_report
from markharness_hooks.cli.options import (
    REPORT_FORMATS,
    add_format,
    add_no_cache,
    add_range_options,
    workspace_of,
)
from markharness_hooks.cli.output import print_document, print_text, style_for
from markharness_hooks.errors import CannotCheck
from markharness_hooks.runner.branch import Branch, open_branch

EXAMPLE = "markharness-hooks impact\nmarkharness-hooks impact --base v1.4.0 --format html > impact.html"


def configure(parser: ArgumentParser) -> None:
    add_range_options(parser)
    parser.add_argument("--worktree", action="store_true", help="count the uncommitted files as one more commit")
    parser.add_argument(
        "--fail-on-findings",
        action="store_true",
        help="exit 1 if a pair is not confirmed or `pins` has an error",
    )
    add_format(parser, REPORT_FORMATS)
    add_no_cache(parser)


def run(arguments: Namespace) -> int:
    if arguments.worktree and arguments.head not in (None, "HEAD"):
        raise CannotCheck("`--worktree` builds on HEAD, so `--head` cannot be used with it", "leave out one of them")
    with workspace_of(arguments) as workspace:
        uncommitted = workspace.working_files() if arguments.worktree else None
        branch = open_branch(workspace, arguments.base, arguments.head, uncommitted=uncommitted, one_project=True)
        report = impact_report(branch.assessment(branch.projects[0]))
        _print(report, branch, arguments)
    return int(arguments.fail_on_findings and has_findings(report))


def _print(report: Record, branch: Branch, arguments: Namespace) -> None:
    if arguments.format == "text":
        from markharness_hooks.report.findings_text import describe_range
        from markharness_hooks.report.impact_text import render_impact

        print_text(render_impact(report, describe_range(branch.range), style_for(arguments)))
    elif arguments.format == "json":
        from markharness_hooks.report.json_output import render_json

        print_document(render_json(report))
    elif arguments.format == "markdown":
        from markharness_hooks.report.impact_markdown import render_impact_markdown

        print_document(render_impact_markdown(report, branch.projects[0]))
    else:
        from markharness_hooks.report.impact_html import render_impact_html

        print_document(render_impact_html(report, branch.projects[0]))
