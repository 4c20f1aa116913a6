"""Record whether a test case is automated or manual, and where its test is. This replaces its earlier binding."""

from argparse import ArgumentParser, Namespace

from markharness_hooks.authoring.bindings import set_binding
from markharness_hooks.authoring.case_uids import case_uids_named
from markharness_hooks.authoring.working_copy import open_working_copy, settled_project
from markharness_hooks.cli.lines import print_remark
from markharness_hooks.cli.options import add_no_cache, workspace_of
from markharness_hooks.cli.output import print_document, print_notice, print_text
from markharness_hooks.project.bindings import Binding, reference_status
from markharness_hooks.project.names import case_hint
from markharness_hooks.report.json_output import render_json
from markharness_hooks.text import quoted

EXAMPLE = (
    "markharness-hooks binding set --case-uid tc-checkout-pay-valid-card --mode automated --reference tests/test_pay.py"
)


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--case-uid", "--case", metavar="CASE", required=True, help="a case UID or a case id")
    parser.add_argument("--mode", choices=("automated", "manual"), required=True, help="how it is to be tested")
    parser.add_argument("--reference", metavar="TEXT", help="where the test is: a path from the project root, or a URL")
    parser.add_argument("--json", action="store_true", help="print the binding as JSON")
    add_no_cache(parser)


def run(arguments: Namespace) -> int:
    with workspace_of(arguments) as workspace:
        project = settled_project(workspace, print_notice)
        [uid], unknown = case_uids_named(project, [arguments.case_uid])
        binding = Binding(uid, arguments.mode, arguments.reference or None)
        with open_working_copy(workspace, project.root, print_notice) as copy:
            written = set_binding(copy, binding)
        if arguments.json:
            print_document(render_json({"schema_version": 1, "outcome": "binding_set", "ok": True} | binding._asdict()))
        else:
            print_text(f"{arguments.case_uid} is {binding.mode}: {written.describe()}\n")
        if unknown:
            print_remark(arguments, "warning", f"no test case has the UID {quoted(uid)}; {case_hint(project, uid, [])}")
        if binding.reference and reference_status(project, binding.reference) == "missing":
            print_remark(
                arguments,
                "note",
                f"{quoted(binding.reference)} is no path from the project root; `coverage` will mark it",
            )
        if not binding.reference and (dropped := written.earlier.get("reference")):
            print_remark(
                arguments, "note", f"the earlier reference {quoted(dropped)} is gone; pass `--reference` to keep one"
            )
    return 0
