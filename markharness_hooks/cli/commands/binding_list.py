"""List the bindings of the working tree. A binding is not a test result."""

from argparse import ArgumentParser, Namespace

from markharness_hooks.cli.lines import print_lines
from markharness_hooks.cli.options import add_format, add_no_cache, workspace_of
from markharness_hooks.cli.output import print_document
from markharness_hooks.project.bindings import binding_record, bindings_of
from markharness_hooks.project.names import case_ids_by_uid
from markharness_hooks.report.json_output import render_json
from markharness_hooks.report.text_layout import aligned

EXAMPLE = "markharness-hooks binding list --json"


def configure(parser: ArgumentParser) -> None:
    add_format(parser, ("text", "json"))
    parser.add_argument("--json", dest="format", action="store_const", const="json", help="the same as --format json")
    add_no_cache(parser)


def run(arguments: Namespace) -> int:
    with workspace_of(arguments) as workspace:
        project = workspace.project(workspace.working_files())
        bindings = bindings_of(project).values()
        if arguments.format == "json":
            records = list(map(binding_record, bindings))
            print_document(render_json({"schema_version": 1, "outcome": "bindings_listed", "bindings": records}))
            return 0
        ids = case_ids_by_uid(project)
        rows = [(ids.get(uid, "(unknown case)"), uid, mode, reference or "") for uid, mode, reference in bindings]
    print_lines(aligned(sorted(rows)) or ["No bindings. Record one with `markharness-hooks binding set`."])
    return 0
