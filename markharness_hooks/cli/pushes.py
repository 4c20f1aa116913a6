"""Runs a check as a pre-push hook: on every pushed ref, with one exit code."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence

from markharness_hooks.cli.output import print_text
from markharness_hooks.cli.verdict import print_verdict
from markharness_hooks.model.verdict import Verdict
from markharness_hooks.runner.branch import Branch
from markharness_hooks.runner.pushes import PushVerdict, judge_pushes, pushes_of_hook
from markharness_hooks.runner.workspace import Workspace
from markharness_hooks.text import printable


def add_push_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("remote", nargs="?", metavar="REMOTE", help="as Git passes to a pre-push hook")
    parser.add_argument("url", nargs="?", metavar="URL", help="likewise; it is not used")


def check_pushes(workspace: Workspace, arguments: Namespace, check: Callable[[Branch], Verdict]) -> int | None:
    """Returns the exit code, or None if no hook has named a push or a range."""
    pushes = pushes_of_hook(getattr(arguments, "remote", None))
    if pushes is None:
        return None
    results = judge_pushes(workspace, pushes, arguments.base, check)
    if arguments.format != "text":
        return print_verdict(_as_one(results), arguments)
    for remote_ref, verdict, review_command in results:
        if len(results) > 1 and (verdict.findings or verdict.obstacle):
            print_text(f"\nPushing {printable(str(remote_ref))}:\n\n")
        print_verdict(verdict, arguments)
        if review_command and any(finding.trailers for finding in verdict.findings):
            print_text(f"To review the range of this push: {printable(review_command)}\n")
    return _as_one(results).exit_code


def _as_one(results: Sequence[PushVerdict]) -> Verdict:
    if len(results) == 1:
        return results[0].verdict
    findings = [finding for result in results for finding in result.verdict.findings]
    obstacles = [result.verdict.obstacle for result in results if result.verdict.obstacle]
    return Verdict(findings, None, obstacles[0] if obstacles else None)
