"""Run all four checks and Change Impact on the event of a GitHub Actions job, and report to its pull request.

Reads GITHUB_EVENT_NAME, GITHUB_EVENT_PATH, GITHUB_REPOSITORY, GITHUB_API_URL, GITHUB_SERVER_URL and GITHUB_TOKEN.
Outside a job, `--dry-run` shows the comment for the current branch.
"""

import os
import sys
from argparse import ArgumentParser, Namespace

from markharness_hooks.cli.options import add_base, add_no_cache
from markharness_hooks.cli.output import print_document, print_notice, print_text
from markharness_hooks.github.job import Log
from markharness_hooks.github.options import ACTIONS_LOGIN, FAILING_SEVERITIES, Options
from markharness_hooks.github.run import run_action

EXAMPLE = "markharness-hooks github --dry-run --base origin/main"

_SWITCH = ("true", "false")


def configure(parser: ArgumentParser) -> None:
    add_base(parser)
    parser.add_argument("--dry-run", action="store_true", help="print the comment, and post nothing")
    parser.add_argument(
        "--fail-on", choices=FAILING_SEVERITIES, default="error", help="what gives exit code 1 (default: error)"
    )
    for flag, what in (("--comment", "keep one comment"), ("--review-comments", "comment on changed lines")):
        parser.add_argument(flag, choices=_SWITCH, type=str.lower, default="true", help=f"{what} (default: true)")
    parser.add_argument(
        "--confirm",
        choices=_SWITCH,
        type=str.lower,
        nargs="?",
        const="true",
        default="false",
        help="give each open pair a box, and on `issue_comment` record the ticked ones (default: false)",
    )
    parser.add_argument("--login", help=f"who the token posts as (default: {ACTIONS_LOGIN})")
    parser.add_argument("--template", metavar="PATH", help="the comment's template, from the Git top level")
    parser.add_argument("--verify-report", metavar="FILE", help="add what `verify --output FILE` wrote to the comment")
    parser.add_argument("--output", metavar="FILE", help="write the JSON report here (default: under RUNNER_TEMP)")
    parser.add_argument("--from-report", metavar="FILE", help="on `workflow_run`: post that run's JSON report")
    add_no_cache(parser)


def run(arguments: Namespace) -> int:
    # An input that a workflow leaves out arrives as an empty value.
    options = Options(
        directory=arguments.dir or None,
        base=arguments.base or None,
        fail_on=arguments.fail_on,
        comment=arguments.comment == "true",
        review_comments=arguments.review_comments == "true",
        confirm=arguments.confirm == "true",
        login=arguments.login or ACTIONS_LOGIN,
        template=arguments.template or None,
        verify_report=arguments.verify_report or None,
        from_report=arguments.from_report or None,
        output=arguments.output or None,
        dry_run=arguments.dry_run,
        use_cache=not arguments.no_cache,
    )
    log = Log(
        print_line=print_notice,
        # The runner reads both streams. In a dry run, standard output is the comment alone.
        print_workflow_commands=_print_to_error_stream if options.dry_run else print_document,
        print_comment=print_text if os.environ.get("GITHUB_ACTIONS") else print_document,
    )
    return run_action(options, log)


def _print_to_error_stream(text: str) -> None:
    sys.stderr.write(text)
