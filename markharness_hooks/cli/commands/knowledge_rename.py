"""Give a requirement, feature, behavior or scenario a new id. Its UID stays, and so do its links and reviews."""

from argparse import ArgumentParser, Namespace

from markharness_hooks.authoring.elements import KINDS
from markharness_hooks.authoring.renaming import rename
from markharness_hooks.authoring.working_copy import open_working_copy
from markharness_hooks.cli.lines import print_lines
from markharness_hooks.cli.options import workspace_of
from markharness_hooks.cli.output import print_notice
from markharness_hooks.text import listed

EXAMPLE = """\
markharness-hooks knowledge rename card-payment payment-by-card
markharness-hooks knowledge rename scenario checkout/pay/valid-card accepted-card --check"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("kind", metavar="KIND", nargs="?", choices=KINDS, help=f"one of {', '.join(KINDS)}")
    parser.add_argument("old", metavar="OLD", help="an id, UID, case id or FEATURE/BEHAVIOR[/SCENARIO]")
    parser.add_argument("new", metavar="NEW", help="the new id: lower-case letters, digits and -")
    parser.add_argument("--check", action="store_true", help="write nothing; exit 1 if something would be written")


def run(arguments: Namespace) -> int:
    with workspace_of(arguments) as workspace:
        root = workspace.project_root(workspace.working_files())
        with open_working_copy(workspace, root, print_notice, dry_run=arguments.check) as copy:
            renamed = rename(copy, arguments.kind, arguments.old, arguments.new)
    lines = [saved.describe(is_written=not arguments.check) for saved in renamed.saved]
    if renamed.old_case_ids:
        lines.append(f"note: a test that names one of these case ids needs the new one: {listed(renamed.old_case_ids)}")
    print_lines(lines or ["It has that id already."])
    return int(arguments.check and bool(renamed.saved))
