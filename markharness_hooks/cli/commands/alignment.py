"""Find requirements that changed without their tests, and tests that changed without their requirements.

As a pre-push hook it judges the pushed commit against the branch that it will merge into.
"""

from argparse import ArgumentParser, Namespace

from markharness_hooks.cli.options import add_check_options, add_range_options, workspace_of
from markharness_hooks.cli.verdict import print_verdict
from markharness_hooks.model.findings import Verdict
from markharness_hooks.runner.bases import Push
from markharness_hooks.runner.branch import open_branch
from markharness_hooks.runner.range_checks import alignment, alignment_of_push

EXAMPLE = "markharness-hooks alignment --base origin/main"


def configure(parser: ArgumentParser) -> None:
    add_range_options(parser)
    add_check_options(parser)


def run(arguments: Namespace) -> int:
    with workspace_of(arguments) as workspace:
        if arguments.head is None and (push := Push.from_environment()):
            return print_verdict(alignment_of_push(workspace, push, arguments.base), arguments)
        branch = open_branch(workspace, arguments.base, arguments.head)
        return print_verdict(Verdict(alignment(branch), branch.range), arguments)
