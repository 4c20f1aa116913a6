"""Find external requirements whose source changed after they were pinned, or is missing."""

from argparse import ArgumentParser, Namespace

from markharness_hooks.cli.options import add_check_options, add_file_options, files_of, workspace_of
from markharness_hooks.cli.output import print_notice
from markharness_hooks.cli.remembering import inputs_to_collect, remember_verdict
from markharness_hooks.cli.verdict import print_verdict
from markharness_hooks.model.errors import CannotCheck
from markharness_hooks.model.verdict import Verdict
from markharness_hooks.project.pending_write import require_no_pending_write
from markharness_hooks.runner.file_checks import pins
from markharness_hooks.runner.workspace import Workspace
from markharness_hooks.text import printable

EXAMPLE = "markharness-hooks pins --fix"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--fix", action="store_true", help="repin in the working tree; exit 1 if a file changed")
    parser.add_argument("--all", action="store_true", help="with --fix, also repin those whose own text is unchanged")
    add_file_options(parser)
    add_check_options(parser)


def run(arguments: Namespace) -> int:
    if arguments.all and not arguments.fix:
        raise CannotCheck("`--all` only widens `--fix`", "run `markharness-hooks pins --fix --all`")
    if arguments.fix and arguments.at:
        raise CannotCheck("`--fix` edits the working tree, not a commit", "leave out `--at`")
    with workspace_of(arguments) as workspace:
        is_fixed = arguments.fix and _fix(workspace, arguments)
        files = workspace.working_files() if is_fixed else files_of(arguments, workspace)
        projects = workspace.projects(files)
        for project in projects:
            require_no_pending_write(project)
        inputs = inputs_to_collect(arguments, workspace)
        verdict = Verdict(pins(workspace, projects, inputs))
        remember_verdict(verdict, inputs, files, arguments)
        return max(print_verdict(verdict, arguments), int(is_fixed))


def _fix(workspace: Workspace, arguments: Namespace) -> bool:
    from markharness_hooks.authoring.repin import repin
    from markharness_hooks.authoring.working_copy import recover_interrupted_write

    projects = workspace.projects(files_of(arguments, workspace))
    recovered = [each for each in projects if recover_interrupted_write(workspace, each.root, print_notice)]
    paths = []
    for project in workspace.projects(files_of(arguments, workspace)) if recovered else projects:
        paths += repin(project, everything=arguments.all)
    for path in paths:
        print_notice(f"repinned {printable(path)}")
    if paths:
        print_notice("Stage the change with `git add`. A repin is not a review: the pairs still need confirming.")
    return bool(paths or recovered)
