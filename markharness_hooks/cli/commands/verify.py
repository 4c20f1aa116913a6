"""Run the commands under `verify:` in hooks.yml, the four checks and the test reports, and give one verdict.

The working tree is judged, uncommitted files included. The commands' own output goes to standard error.
Exit 0 for PASS, 1 for FAIL, and 2 if nothing could be checked.
"""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace

from markharness_hooks.cli.options import add_base, add_no_cache, workspace_of
from markharness_hooks.cli.output import print_notice, print_text, style_for
from markharness_hooks.report.record_file import RecordFile
from markharness_hooks.text import printable
from markharness_hooks.verification.record import RECORD_KIND
from markharness_hooks.verification.summary import render_summary
from markharness_hooks.verification.verify import verify

EXAMPLE = "markharness-hooks verify --base origin/main --output verify.json"


def configure(parser: ArgumentParser) -> None:
    add_base(parser)
    parser.add_argument("--output", metavar="FILE", help="write the whole record there, as JSON")
    parser.add_argument(
        "--e2e",
        action=BooleanOptionalAction,
        help="run or skip the `e2e` command (default: run it if an affected case's steps hold a UI word)",
    )
    add_no_cache(parser)


def run(arguments: Namespace) -> int:
    output = RecordFile(arguments.output, RECORD_KIND) if arguments.output else None
    if output:
        # First of all: however this run ends, an earlier verdict must not be taken for its own.
        output.discard()
    with workspace_of(arguments) as workspace:
        verification = verify(workspace, arguments.base, arguments.e2e, _announce)
    if output:
        output.write(verification.record)
    print_text(render_summary(verification, style_for(arguments)))
    return int(verification.record["verdict"] != "PASS")


def _announce(command: str) -> None:
    print_notice(f"==> {printable(command)}")
