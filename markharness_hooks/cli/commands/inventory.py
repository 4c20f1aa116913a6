"""Print the whole project as JSON: requirements, features, cases with their steps, links, bindings and pins.

The same files always give the same bytes. No file is written unless `--output` names one.
"""

from argparse import ArgumentParser, Namespace

from markharness_hooks.analysis.inventory import RECORD_KIND, inventory_of
from markharness_hooks.cli.options import add_file_options, add_no_cache, files_of, workspace_of
from markharness_hooks.cli.output import print_document, print_notice
from markharness_hooks.model.errors import CannotCheck
from markharness_hooks.model.payloads.inventory import Inventory
from markharness_hooks.project.soundness import require_sound
from markharness_hooks.report.json_output import render_json
from markharness_hooks.report.record_file import RecordFile
from markharness_hooks.text import quoted

EXAMPLE = "markharness-hooks inventory --at v1.4.0\nmarkharness-hooks inventory --output inventory.json --check"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--output", metavar="FILE", help="write there instead of to standard output")
    parser.add_argument("--check", action="store_true", help="write nothing; exit 1 if FILE is missing or outdated")
    add_file_options(parser)
    add_no_cache(parser)


def run(arguments: Namespace) -> int:
    if arguments.check and not arguments.output:
        raise CannotCheck("`--check` needs a file to compare", "name it with `--output FILE`")
    output = RecordFile(arguments.output, RECORD_KIND) if arguments.output else None
    with workspace_of(arguments) as workspace:
        project = workspace.project(files_of(arguments, workspace))
        require_sound(project)
        inventory = inventory_of(project)
    if output is None:
        print_document(render_json(inventory))
    elif arguments.check:
        if not output.holds_value(inventory) and not output.holds_value(_without_steps(inventory)):
            print_notice(f"{quoted(arguments.output)} is missing or outdated. Run this again without `--check`.")
            return 1
    elif not output.holds_value(inventory):
        output.write(inventory)
    return 0


def _without_steps(inventory: Inventory) -> Inventory:
    """As 0.1.0 wrote it. Such a file is not outdated: each case's revision stands for its steps."""
    cases = [case.copy() for case in inventory["cases"]]
    for case in cases:
        del case["phases"]
    return {**inventory, "cases": cases}
