"""Remove a requirement, feature, behavior or scenario, with all below it and the links to it."""

from argparse import ArgumentParser, Namespace

from markharness_hooks.authoring.elements import KINDS
from markharness_hooks.authoring.removal import remove
from markharness_hooks.authoring.working_copy import open_working_copy
from markharness_hooks.cli.lines import print_lines
from markharness_hooks.cli.options import workspace_of
from markharness_hooks.cli.output import print_notice

EXAMPLE = """\
markharness-hooks knowledge remove tc-checkout-pay-declined-card
markharness-hooks knowledge remove behavior checkout/pay --check"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("kind", metavar="KIND", nargs="?", choices=KINDS, help=f"one of {', '.join(KINDS)}")
    parser.add_argument("name", metavar="NAME", help="an id, UID, case id or case UID, or FEATURE/BEHAVIOR[/SCENARIO]")
    parser.add_argument("--check", action="store_true", help="only say what would be removed, and exit 1")


def run(arguments: Namespace) -> int:
    with workspace_of(arguments) as workspace:
        root = workspace.project(workspace.working_files()).root
        with open_working_copy(workspace, root, print_notice, dry_run=arguments.check) as copy:
            removal = remove(copy, arguments.kind, arguments.name)
    verb = "would remove" if arguments.check else "removed"
    lines = [f"{verb} {element.kind} {element.name}" for element in removal.removed]
    lines += [f"{verb} file {path}" for path in removal.other_files]
    lines += [saved.describe(is_written=not arguments.check) for saved in removal.saved]
    lines += [f"note: {note}" for note in removal.notes]
    print_lines(lines)
    return int(arguments.check)
