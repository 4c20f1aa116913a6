"""Write the derived test cases and their index to `.markharness/generated/`, as the Rust tool does.

No other command reads them. They are for a team that also uses that tool.
"""

from argparse import ArgumentParser, Namespace

from markharness_hooks.authoring.generation import generate
from markharness_hooks.authoring.working_copy import open_working_copy
from markharness_hooks.cli.lines import print_lines
from markharness_hooks.cli.options import add_no_cache, workspace_of
from markharness_hooks.cli.output import print_notice
from markharness_hooks.project.soundness import require_sound, unreadable_axes
from markharness_hooks.text import counted

EXAMPLE = "markharness-hooks generate\nmarkharness-hooks generate --check"

_DRIFT = {"create": "missing", "update": "outdated", "remove": "left over"}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--check", action="store_true", help="write nothing; exit 1 if a file differs")
    add_no_cache(parser)


def run(arguments: Namespace) -> int:
    with workspace_of(arguments) as workspace:
        root = workspace.project_root(workspace.working_files())
        with open_working_copy(workspace, root, print_notice, dry_run=arguments.check, derived=True) as copy:
            require_sound(copy.project, unreadable_axes(copy.project.knowledge))
            cases = counted(generate(copy), "test case")
    changes = copy.writes.changes()
    if not changes:
        print_lines([f"The generated files of {cases} are up to date."])
        return 0
    if arguments.check:
        print_lines(f"{_DRIFT[change.action]}: {change.path}" for change in changes)
        print_notice("Run this again without `--check`, and commit the result.")
        return 1
    print_lines([f"Generated {cases}: {counted(len(changes), 'file')} changed."])
    return 0
