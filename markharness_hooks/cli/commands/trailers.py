"""Check the Spec-Reviewed trailers of a commit message against the staged files, and seal them.

Without a message file, check the trailers of a range.
"""

from argparse import ArgumentParser, Namespace

from markharness_hooks.cli.options import add_check_options, add_range_options, workspace_of
from markharness_hooks.cli.remembering import inputs_to_collect, remember_verdict
from markharness_hooks.cli.verdict import print_verdict
from markharness_hooks.model.errors import CannotCheck
from markharness_hooks.model.verdict import Verdict
from markharness_hooks.runner.hook_inputs import add_for_message
from markharness_hooks.runner.last_run import is_plain_message
from markharness_hooks.runner.workspace import Workspace

EXAMPLE = "markharness-hooks trailers .git/COMMIT_EDITMSG\nmarkharness-hooks trailers --base origin/main"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("message_file", nargs="?", metavar="MESSAGE_FILE", help="as Git passes to a commit-msg hook")
    parser.add_argument("--commit-msg", action="store_true", help="without a file, find the message being written")
    add_range_options(parser)
    add_check_options(parser)


def run(arguments: Namespace) -> int:
    is_message = arguments.message_file is not None or arguments.commit_msg
    if is_message and (arguments.base or arguments.head):
        raise CannotCheck("a message file and a range exclude each other", "leave out `--base` and `--head`")
    with workspace_of(arguments) as workspace:
        if is_message:
            return _check_message(workspace, arguments)
        return _check_range(workspace, arguments)


def _check_message(workspace: Workspace, arguments: Namespace) -> int:
    from markharness_hooks.runner.message_check import check_message

    verdict = Verdict(check_message(workspace, arguments.message_file))
    inputs = inputs_to_collect(arguments, workspace)
    if inputs and not verdict.findings and arguments.message_file and is_plain_message(arguments.message_file):
        files = workspace.files(staged=True)
        inputs.message_file = arguments.message_file
        for project in workspace.projects(files):
            add_for_message(inputs, project)
        remember_verdict(verdict, inputs, files, arguments)
    return print_verdict(verdict, arguments)


def _check_range(workspace: Workspace, arguments: Namespace) -> int:
    # The commit-msg hook has no use for these.
    from markharness_hooks.cli.pushes import check_pushes
    from markharness_hooks.runner.branch import Branch, open_branch
    from markharness_hooks.runner.range_checks import trailers

    def verdict(branch: Branch) -> Verdict:
        return Verdict(trailers(branch), branch.range)

    if arguments.head is None:
        exit_code = check_pushes(workspace, arguments, verdict)
        if exit_code is not None:
            return exit_code
    return print_verdict(verdict(open_branch(workspace, arguments.base, arguments.head)), arguments)
