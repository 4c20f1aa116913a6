"""Create, edit, rename and move knowledge as an Intent describes it: all of it, or nothing."""

import sys
from argparse import ArgumentParser, Namespace
from importlib.resources import files

from markharness_hooks import limits
from markharness_hooks.authoring.intent.outcome import reconciled_payload, refused_payload
from markharness_hooks.authoring.intent.reconcile import Reconciled, reconcile
from markharness_hooks.authoring.working_copy import open_working_copy
from markharness_hooks.cli.lines import print_lines
from markharness_hooks.cli.options import workspace_of
from markharness_hooks.cli.output import print_document, print_notice, style_for
from markharness_hooks.model.errors import CannotCheck, Refused
from markharness_hooks.report.findings.text import finding_lines
from markharness_hooks.report.json_output import render_json
from markharness_hooks.text import quoted

EXAMPLE = """\
markharness-hooks knowledge reconcile --print-template > intent.yml
markharness-hooks knowledge reconcile intent.yml
markharness-hooks knowledge reconcile intent.yml --update --prune --check"""


def configure(parser: ArgumentParser) -> None:
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("file", metavar="FILE", nargs="?", help="the Intent, or - for standard input")
    what.add_argument("--print-template", action="store_true", help="print an Intent to start from")
    parser.add_argument("--update", action="store_true", help="edit what is found by its id, instead of refusing")
    parser.add_argument(
        "--prune",
        action="store_true",
        help="remove the behaviors and scenarios that the Intent's lists leave out; try it with --check first",
    )
    parser.add_argument("--check", action="store_true", help="write nothing; exit 1 if something would be written")
    parser.add_argument("--json", action="store_true", help="print the outcome as one line of JSON")


def run(arguments: Namespace) -> int:
    if arguments.print_template:
        print_document(files("markharness_hooks.authoring.intent").joinpath("template.yml").read_text("utf-8"))
        return 0
    name = "<stdin>" if arguments.file == "-" else arguments.file
    data = _read(arguments.file, name)
    with workspace_of(arguments) as workspace:
        root = workspace.project_root(workspace.working_files())
        try:
            with open_working_copy(workspace, root, print_notice, dry_run=arguments.check) as copy:
                result = reconcile(copy, name, data, update=arguments.update, prune=arguments.prune)
        except Refused as refusal:
            if not arguments.json:
                raise
            print_document(render_json(refused_payload(refusal), indent=None))
            return refusal.exit_code
    for warning in result.warnings:
        print_notice("\n".join(finding_lines(warning, style_for(arguments, sys.stderr))) + "\n")
    if arguments.json:
        print_document(render_json(reconciled_payload(result, root, is_written=not arguments.check), indent=None))
    else:
        print_lines(_summary(result, is_written=not arguments.check))
    return int(arguments.check and bool(result.saved or result.pruned.removed))


def _read(file: str, name: str) -> bytes:
    try:
        with sys.stdin.buffer if file == "-" else open(file, "rb") as stream:
            data = stream.read(limits.INTENT_BYTES + 1)
    except OSError as error:
        help = "give the path of an Intent; `--print-template` prints one to start from"
        raise CannotCheck(f"cannot read the Intent {quoted(file)}: {error.strerror}", help) from error
    if len(data) > limits.INTENT_BYTES:
        raise CannotCheck(
            f"the Intent {quoted(name)} is larger than {limits.INTENT_BYTES // limits.MIB} MiB", "split it into several"
        )
    return data


def _summary(result: Reconciled, *, is_written: bool) -> list[str]:
    lines = [saved.describe(is_written=is_written) for saved in result.saved]
    lines += result.pruned.describe(is_written=is_written)
    created = sum(saved.action == "created" for saved in result.saved)
    counts = {"create": created, "update": len(result.saved) - created}
    if result.pruned.removed:
        counts["remove"] = len(result.pruned.removed)
    totals = [f"{count} {verb}d" if is_written else f"{count} to {verb}" for verb, count in counts.items()]
    return [*lines, f"{', '.join(totals)}, {len(result.unchanged)} unchanged."]
