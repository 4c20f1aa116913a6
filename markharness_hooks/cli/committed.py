"""For the commands that read a commit, where a user may expect the working tree."""

from argparse import ArgumentParser

from markharness_hooks.cli.output import print_notice
from markharness_hooks.formats.knowledge.paths import LOCK, in_project
from markharness_hooks.git.files import Files
from markharness_hooks.project.snapshot import Snapshot
from markharness_hooks.runner.workspace import Workspace


def add_at(parser: ArgumentParser) -> None:
    parser.add_argument("--at", metavar="REF", help="the commit or tag to read (default: HEAD)")


def committed_project(workspace: Workspace, at: str | None) -> tuple[Snapshot, str]:
    """The project, and the full id of the commit that it was read from."""
    commit = workspace.repository.commit("HEAD" if at is None else at)
    project = workspace.project(Files.at(workspace.repository, commit))
    if at is None:
        mention_uncommitted(project)
    return project, commit


def mention_uncommitted(project: Snapshot) -> None:
    folder = f":(literal){in_project(project.root, '')}"
    lock = f":(literal,exclude){in_project(project.root, LOCK)}"
    if project.files.repository.ask("status", "--porcelain", "--untracked-files=normal", "--", folder, lock):
        print_notice("note: this reads HEAD, so the uncommitted changes in `.markharness/` do not count")
