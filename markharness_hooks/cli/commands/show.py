"""Show a requirement with its features and test cases, or a test case with its steps, requirements and binding."""

from argparse import ArgumentParser, Namespace

from markharness_hooks.analysis.details import case_details, requirement_details
from markharness_hooks.cli.options import add_file_options, add_format, add_no_cache, files_of, workspace_of
from markharness_hooks.cli.output import print_document, print_text, style_for
from markharness_hooks.model.cases import Case
from markharness_hooks.project.names import named_requirement_or_case
from markharness_hooks.project.soundness import require_sound
from markharness_hooks.report.details.text import render_case, render_requirement
from markharness_hooks.report.json_output import render_json

EXAMPLE = "markharness-hooks show card-payment\nmarkharness-hooks show tc-checkout-pay-valid-card --at v1.4.0"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="the id or UID of a requirement or a test case")
    add_file_options(parser)
    add_format(parser, ("text", "json"))
    add_no_cache(parser)


def run(arguments: Namespace) -> int:
    with workspace_of(arguments) as workspace:
        project = workspace.project(files_of(arguments, workspace))
        require_sound(project)
        found = named_requirement_or_case(project, arguments.id)
        details = case_details(project, found) if isinstance(found, Case) else requirement_details(project, found)
    if arguments.format == "json":
        print_document(render_json(details))
    else:
        print_text((render_case if isinstance(found, Case) else render_requirement)(details, style_for(arguments)))
    return 0
