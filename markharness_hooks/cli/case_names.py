"""The `--case` option of the commands that write bindings and release scopes."""

import sys
from argparse import ArgumentParser, Namespace

from markharness_hooks import limits
from markharness_hooks.model.errors import Refused


def add_case_names(parser: ArgumentParser, *, required: bool) -> None:
    parser.add_argument(
        "--case-uid",
        "--case",
        metavar="CASE",
        nargs="+",
        action="extend",
        default=[],
        required=required,
        help="case ids or case UIDs; may be repeated, and `-` reads them from standard input",
    )


def case_names_of(arguments: Namespace) -> list[str]:
    names: list[str] = []
    for given in arguments.case_uid:
        names += _piped_names() if given == "-" else [given]
    return names


def _piped_names() -> list[str]:
    help = "give case ids or UIDs as UTF-8 text, one a line"
    data = sys.stdin.buffer.read(limits.INTENT_BYTES + 1)
    if len(data) > limits.INTENT_BYTES:
        raise Refused(f"standard input is larger than {limits.INTENT_BYTES // limits.MIB} MiB", help)
    try:
        names = data.decode("utf-8-sig").split()
    except UnicodeDecodeError:
        raise Refused("standard input is not UTF-8", help) from None
    if not names:
        # The command before the pipe may have failed, and a scope's earlier list would be lost.
        raise Refused("standard input names no case", f"{help}; for an empty scope, leave out `--case`")
    return names
