"""Show the test cases chosen for a release, as recorded in a commit. A scope is not a test result."""

from argparse import ArgumentParser, Namespace

from markharness_hooks.cli.committed import add_at, committed_project
from markharness_hooks.cli.lines import print_lines
from markharness_hooks.cli.options import add_format, add_no_cache, workspace_of
from markharness_hooks.cli.output import print_document
from markharness_hooks.model.errors import CannotCheck
from markharness_hooks.project.bindings import scope_of, scope_record, unrecorded_release_hint
from markharness_hooks.project.names import case_ids_by_uid
from markharness_hooks.project.soundness import require_sound
from markharness_hooks.report.json_output import render_json
from markharness_hooks.text import abbreviated, counted, quoted

EXAMPLE = "markharness-hooks release scope show --release v1.4.0 --at v1.4.0 --format text"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--release", metavar="ID", required=True, help="such as v1.4.0")
    add_at(parser)
    add_format(parser, ("json", "text"))
    add_no_cache(parser)


def run(arguments: Namespace) -> int:
    release = arguments.release
    with workspace_of(arguments) as workspace:
        project, commit = committed_project(workspace, arguments.at)
        uids = scope_of(project, release)
        if uids is None:
            message = f"the release {quoted(release)} is unrecorded at {abbreviated(commit)}"
            raise CannotCheck(message, unrecorded_release_hint(project, release))
        if arguments.format == "json":
            print_document(render_json(scope_record(release, uids)))
            return 0
        require_sound(project)  # Or a case in an unreadable file would be called absent.
        ids = case_ids_by_uid(project)
    lines = [f"{release} at {abbreviated(commit)}: {counted(len(uids), 'case')} in scope"]
    lines += (f"  {uid}  {ids.get(uid, '(absent)')}" for uid in uids)
    print_lines(lines)
    return 0
