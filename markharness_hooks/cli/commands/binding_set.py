"""Record whether test cases are automated or manual, and where their test is. This replaces their earlier bindings."""

from argparse import ArgumentParser, Namespace

from markharness_hooks.authoring.bindings import set_binding
from markharness_hooks.authoring.case_uids import case_uids_named
from markharness_hooks.authoring.working_copy import open_working_copy, recovered_project
from markharness_hooks.cli.case_names import add_case_names, case_names_of
from markharness_hooks.cli.lines import print_lines, print_remark
from markharness_hooks.cli.options import add_no_cache, workspace_of
from markharness_hooks.cli.output import print_document, print_notice
from markharness_hooks.model.payloads.authoring import BindingSet
from markharness_hooks.project.bindings import Binding, reference_status
from markharness_hooks.project.names import case_hint
from markharness_hooks.report.json_output import render_json
from markharness_hooks.text import quoted

EXAMPLE = """\
markharness-hooks binding set --case tc-checkout-pay-valid-card --mode automated --reference tests/test_pay.py
markharness-hooks binding set --case tc-checkout-pay-valid-card tc-checkout-pay-declined-card --mode manual"""


def configure(parser: ArgumentParser) -> None:
    add_case_names(parser, required=True)
    parser.add_argument("--mode", choices=("automated", "manual"), required=True, help="how they are to be tested")
    parser.add_argument("--reference", metavar="TEXT", help="where the test is: a path from the project root, or a URL")
    parser.add_argument("--json", action="store_true", help="print the binding as JSON, or for several cases a list")
    add_no_cache(parser)


def run(arguments: Namespace) -> int:
    names = case_names_of(arguments)
    mode, reference = arguments.mode, arguments.reference or None
    with workspace_of(arguments) as workspace:
        project = recovered_project(workspace, print_notice)
        uids, unknown = case_uids_named(project, names)
        with open_working_copy(workspace, project.root, print_notice) as copy:
            files = [set_binding(copy, Binding(uid, mode, reference)) for uid in uids]

        if arguments.json:
            payloads = [
                BindingSet(
                    schema_version=1, outcome="binding_set", ok=True, case_uid=uid, mode=mode, reference=reference
                )
                for uid in uids
            ]
            print_document(render_json(payloads[0] if len(names) == 1 else payloads))
        else:
            print_lines(f"{name} is {mode}: {file.describe()}" for name, file in zip(names, files, strict=True))

        for uid in unknown:
            print_remark(arguments, "warning", f"no test case has the UID {quoted(uid)}; {case_hint(project, uid, [])}")
        if reference and reference_status(project, reference) == "missing":
            note = f"{quoted(reference)} is no path from the project root; `coverage` will mark it"
            print_remark(arguments, "note", note)
    for file in files:
        if file.earlier.get("reference") and not reference:
            note = f"the earlier reference {quoted(file.earlier['reference'])} is gone; pass `--reference` to keep one"
            print_remark(arguments, "note", note)
    return 0
