"""Register an axis, so that requirements, features and behaviors can list it."""

from argparse import ArgumentParser, Namespace

from markharness_hooks.authoring.axes import add_axis
from markharness_hooks.authoring.working_copy import open_working_copy
from markharness_hooks.cli.options import workspace_of
from markharness_hooks.cli.output import print_notice, print_text
from markharness_hooks.text import printable

EXAMPLE = 'markharness-hooks axes add ui --label "User interface"'


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="lower-case letters, digits and -")
    parser.add_argument("--label", metavar="TEXT", help="a one-line title (default: the id)")


def run(arguments: Namespace) -> int:
    with workspace_of(arguments) as workspace:
        root = workspace.project_root(workspace.working_files())
        with open_working_copy(workspace, root, print_notice) as copy:
            path = add_axis(copy, arguments.id, arguments.label)
    print_text(f"created {printable(path)}\n" if path else f"the axis {arguments.id} is registered already\n")
    return 0
