"""Remove requirements, features, behaviors or scenarios, with all below them and the links to them."""

from argparse import ArgumentParser, Namespace

from markharness_hooks.authoring.elements import KINDS
from markharness_hooks.authoring.removal import remove_named
from markharness_hooks.authoring.working_copy import open_working_copy
from markharness_hooks.cli.lines import print_lines
from markharness_hooks.cli.options import workspace_of
from markharness_hooks.cli.output import print_notice

EXAMPLE = """\
markharness-hooks knowledge remove tc-checkout-pay-declined-card tc-checkout-pay-expired-card
markharness-hooks knowledge remove behavior checkout/pay --check"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "names",
        metavar="NAME",
        nargs="+",
        help=f"an id, UID, case id or FEATURE/BEHAVIOR[/SCENARIO]; a first word may narrow them: {', '.join(KINDS)}",
    )
    parser.add_argument("--check", action="store_true", help="only say what would be removed, and exit 1")


def run(arguments: Namespace) -> int:
    kind, names = None, arguments.names
    if len(names) > 1 and names[0] in KINDS:
        kind, *names = names
    with workspace_of(arguments) as workspace:
        root = workspace.project_root(workspace.working_files())
        with open_working_copy(workspace, root, print_notice, dry_run=arguments.check) as copy:
            removal, saved = remove_named(copy, kind, names)
    print_lines(removal.describe(is_written=not arguments.check))
    print_lines(each.describe(is_written=not arguments.check) for each in saved)
    return int(arguments.check)
