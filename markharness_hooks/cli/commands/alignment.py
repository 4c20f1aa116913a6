"""Find requirements that changed without their tests, and tests that changed without their requirements.

As a pre-push hook it judges each pushed commit against the branch that it will merge into.
"""

from argparse import ArgumentParser, Namespace

from markharness_hooks.cli.options import add_check_options, add_range_options, workspace_of
from markharness_hooks.cli.pushes import add_push_arguments, check_pushes
from markharness_hooks.cli.verdict import print_verdict
from markharness_hooks.model.verdict import Verdict
from markharness_hooks.runner.branch import Branch, open_branch
from markharness_hooks.runner.range_checks import alignment

EXAMPLE = 'markharness-hooks alignment --base origin/main\nmarkharness-hooks alignment "$@"  # in a pre-push hook'


def configure(parser: ArgumentParser) -> None:
    add_push_arguments(parser)
    add_range_options(parser)
    add_check_options(parser)


def run(arguments: Namespace) -> int:
    with workspace_of(arguments) as workspace:
        if arguments.head is None:
            exit_code = check_pushes(workspace, arguments, _verdict)
            if exit_code is not None:
                return exit_code
        return print_verdict(_verdict(open_branch(workspace, arguments.base, arguments.head)), arguments)


def _verdict(branch: Branch) -> Verdict:
    return Verdict(alignment(branch), branch.range)
