"""Print a digest of at most 8,000 characters: the requirements, their state, and what needs attention first.

It is made from the working tree on every call. What it cannot find out, it says, and still exits 0.
"""

from argparse import ArgumentParser, Namespace

from markharness_hooks.cli.options import add_base, add_no_cache, workspace_of
from markharness_hooks.cli.output import print_document
from markharness_hooks.report.digest import render_digest, render_project_list
from markharness_hooks.runner.overview import overview_of

EXAMPLE = "markharness-hooks prime"


def configure(parser: ArgumentParser) -> None:
    add_base(parser)
    add_no_cache(parser)


def run(arguments: Namespace) -> int:
    with workspace_of(arguments) as workspace:
        projects = workspace.projects(workspace.working_files())
        if len(projects) == 1:
            print_document(render_digest(overview_of(workspace, projects[0], arguments.base)))
        else:
            print_document(render_project_list([project.root for project in projects]))
    return 0
