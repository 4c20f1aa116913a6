"""Print an Intent with one external requirement for each requirement in StrictDoc documents."""

from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from markharness_hooks.authoring.intent.from_strictdoc import intent_for
from markharness_hooks.authoring.intent.strictdoc_nodes import Documents
from markharness_hooks.cli.lines import print_remark
from markharness_hooks.cli.options import workspace_of
from markharness_hooks.cli.output import print_document
from markharness_hooks.model.errors import CannotCheck

EXAMPLE = "markharness-hooks knowledge intent-from-strictdoc docs/ | markharness-hooks knowledge reconcile -"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("paths", metavar="PATH", nargs="*", help="documents or folders (default: the project's)")
    parser.add_argument("--input", metavar="JSON", type=Path, help="take only the nodes of this StrictDoc JSON export")


def run(arguments: Namespace) -> int:
    with workspace_of(arguments) as workspace:
        project = workspace.project(workspace.working_files())
        documents = Documents(project, partial(print_remark, arguments, "warning"))
        if arguments.input:
            paths = documents.named(arguments.paths or [workspace.repository.top])
            nodes = documents.requirements_of_export(arguments.input, paths)
        else:
            nodes = documents.requirements_in(documents.named(arguments.paths))
        if not nodes:
            raise CannotCheck("found no requirement to import", "each needs a `UID` or `MID` line")
        print_document(intent_for(project, documents, nodes).decode())
    return 0
