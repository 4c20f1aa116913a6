"""Match the tests in Playwright JSON and JUnit XML reports to cases, by case id, UID or name. Nothing is stored."""

from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from markharness_hooks.analysis.results import required_cases, results_report
from markharness_hooks.cli.lines import print_remark
from markharness_hooks.cli.options import add_format, add_no_cache, workspace_of
from markharness_hooks.cli.output import print_document, print_notice, print_text, style_for
from markharness_hooks.formats.test_reports.reports import read_reports
from markharness_hooks.model.errors import CannotCheck, Stop
from markharness_hooks.model.payloads.results import ResultsCase, ResultsReport
from markharness_hooks.project.soundness import require_sound
from markharness_hooks.report.json_output import render_json
from markharness_hooks.report.results.text import render_results
from markharness_hooks.text import counted, listed, quoted

EXAMPLE = "markharness-hooks results build/junit.xml build/playwright.json --require-passing"


class _NotPassing(Stop):
    exit_code = 1


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("reports", nargs="+", type=Path, metavar="REPORT", help="a Playwright JSON or JUnit XML file")
    parser.add_argument("--release", metavar="ID", help="set this release's scope beside what ran")
    parser.add_argument("--at", metavar="REF", help="read the cases at this commit instead of the working tree")
    parser.add_argument(
        "--require-passing",
        action="store_true",
        help="exit 1 unless every automated case (of the release, if one is named) has exactly one test, and it passed",
    )
    parser.add_argument(
        "--allow-several", action="store_true", help="with --require-passing: accept several tests that all passed"
    )
    add_format(parser, ("text", "json"))
    add_no_cache(parser)


def run(arguments: Namespace) -> int:
    if arguments.allow_several and not arguments.require_passing:
        raise CannotCheck("`--allow-several` does nothing without `--require-passing`", "add `--require-passing`")
    tests = read_reports(arguments.reports, partial(print_remark, arguments, "warning"))
    with workspace_of(arguments) as workspace:
        project = workspace.project(workspace.files(at=arguments.at))
        require_sound(project)
        report = results_report(project, tests, arguments.release)
    if arguments.format == "json":
        print_document(render_json(report))
    else:
        print_text(render_results(report, style_for(arguments)))
    if arguments.require_passing:
        _require_passing(report, allow_several=arguments.allow_several)
    return 0


def _require_passing(report: ResultsReport, *, allow_several: bool) -> None:
    release = report["release"]
    cases = required_cases(report)
    if release and not release["recorded"]:
        raise CannotCheck(
            f"no scope is recorded for {quoted(release['release_id'])}, so there is nothing to require",
            "check the id, or record the scope with `markharness-hooks release scope set`",
        )
    with_several = [case for case in cases if case["test_count"] > 1]
    lacking = [case["case_id"] for case in cases if not _has_passed(case, allow_several)]
    if lacking:
        shortfall = "no test, or one that did not pass," if allow_several else "not exactly one passing test"
        help = "name each case on a test and make it pass, or bind the case as `manual`"
        if any(case["tracked"] for case in cases):
            help = "run every linked test, make it pass, and give it a name that no other test in the reports has"
        elif with_several and not allow_several:
            help += "; `--allow-several` accepts a case with several tests that all passed"
        raise _NotPassing(
            f"{shortfall} for {len(lacking)} of {counted(len(cases), 'automated case')}: {listed(lacking)}", help
        )
    if release and release["absent_case_uids"]:
        raise _NotPassing(
            f"the scope names cases that do not exist: {listed(release['absent_case_uids'], 3)}",
            "read the cases of that release with `--at REF`, or correct the scope",
        )
    if not cases:
        raise CannotCheck(
            f"no case{' in the scope' if release else ''} is bound as `automated`, so there is nothing to require",
            "bind the cases that have tests with `markharness-hooks binding set`",
        )
    wanted = "only passing tests" if with_several else "exactly one passing test"
    print_notice(f"Every automated case has {wanted} ({len(cases)} in all).")


def _has_passed(case: ResultsCase, allow_several: bool) -> bool:
    return case["outcome"] == "passed" and (allow_several or case["test_count"] == 1)
