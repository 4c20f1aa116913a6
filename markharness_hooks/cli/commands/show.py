"""Show requirements with their test cases, or test cases with their steps and requirements. Or find them by words."""

from argparse import ArgumentParser, Namespace

from markharness_hooks.analysis.details import case_details, requirement_details
from markharness_hooks.analysis.search import search
from markharness_hooks.cli.options import add_file_options, add_format, add_no_cache, files_of, workspace_of
from markharness_hooks.cli.output import print_document, print_text, style_for
from markharness_hooks.model.cases import Case
from markharness_hooks.model.errors import CannotCheck
from markharness_hooks.model.payloads.details import CaseDetails, HistoryFields, RequirementDetails
from markharness_hooks.model.requirements import Requirement
from markharness_hooks.project.names import named_requirement_or_case
from markharness_hooks.project.snapshot import Snapshot
from markharness_hooks.project.soundness import require_sound
from markharness_hooks.report.details.text import render_details
from markharness_hooks.report.json_output import render_json
from markharness_hooks.report.search import render_search
from markharness_hooks.runner.status import history_fields

EXAMPLE = """\
markharness-hooks show card-payment REF-1
markharness-hooks show tc-checkout-pay-valid-card --at v1.4.0
markharness-hooks show --search declined card"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("names", metavar="NAME", nargs="*", help="an id, a UID or a requirement's source key")
    parser.add_argument("--search", metavar="WORD", nargs="+", help="list what holds all these words instead")
    add_file_options(parser)
    add_format(parser, ("text", "json"))
    add_no_cache(parser)


def run(arguments: Namespace) -> int:
    words = " ".join(arguments.search or ()).split()
    if bool(words) == bool(arguments.names):
        raise CannotCheck("`show` takes either names or `--search` with words", "see `markharness-hooks show --help`")
    with workspace_of(arguments) as workspace:
        project = workspace.project(files_of(arguments, workspace))
        require_sound(project)
        if words:
            _search(project, words, arguments)
        else:
            _show(project, arguments)
    return 0


def _search(project: Snapshot, words: list[str], arguments: Namespace) -> None:
    results = search(project, words)
    if arguments.format == "json":
        print_document(render_json(results))
    else:
        print_text(render_search(results, style_for(arguments)))


def _show(project: Snapshot, arguments: Namespace) -> None:
    found = [named_requirement_or_case(project, name) for name in arguments.names]
    repository = project.files.repository
    head = repository.head if arguments.at is None else repository.commit(arguments.at)
    histories = history_fields(project, head, found)
    details = [_details(project, each, history) for each, history in zip(found, histories, strict=True)]
    if arguments.format == "text":
        print_text("\n".join(render_details(each, style_for(arguments)) for each in details))
    elif len(details) == 1:
        print_document(render_json(details[0]))
    else:
        print_document(render_json(details))


def _details(project: Snapshot, found: Requirement | Case, history: HistoryFields) -> RequirementDetails | CaseDetails:
    if isinstance(found, Case):
        return case_details(project, found, history)
    return requirement_details(project, found, history)
