"""Standard output and standard error: their encoding, their colour, and what stops a command."""

import os
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TextIO

from markharness_hooks.atomic_write import DISK_HELP
from markharness_hooks.model.errors import CannotCheck, Stop
from markharness_hooks.report.style import Style


def style_for(arguments: Namespace | None, stream: TextIO | None = None) -> Style:
    choice = arguments.color if arguments else "auto"
    if choice != "auto":
        return Style(choice == "always")
    wanted = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return Style(wanted and (stream or sys.stdout).isatty())


def print_text(text: str) -> None:
    """For people, in the console's encoding."""
    with _writing_output():
        sys.stdout.write(_inert_in_logs(text))


def print_document(document: str | bytes) -> None:
    """For files and programs: UTF-8 and LF, whatever the locale."""
    if isinstance(document, str):
        document = document.encode("utf-8", "backslashreplace")
    with _writing_output():
        sys.stdout.flush()
        sys.stdout.buffer.write(document)


def flush_output() -> None:
    with _writing_output():
        sys.stdout.flush()


def print_notice(text: str) -> None:
    with suppress(OSError):  # `flush_output` reports it.
        sys.stdout.flush()
    sys.stderr.write(_inert_in_logs(f"{text}\n"))


def report_stop(stop: Stop, arguments: Namespace | None) -> int:
    style = style_for(arguments, sys.stderr)
    if stop.findings:
        from markharness_hooks.report.findings.text import finding_lines

        print_notice("".join("\n".join(finding_lines(finding, style)) + "\n\n" for finding in stop.findings)[:-1])
    print_notice(f"{style('error', 'error:')} {style(None, stop.message)}")
    print_notice(f"  {style('note', 'help:')} {style(None, stop.help)}")
    return stop.exit_code


@contextmanager
def _writing_output() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise CannotCheck(f"cannot write to standard output: {error.strerror}", DISK_HELP) from error


def _inert_in_logs(text: str) -> str:
    """GitHub's runner obeys a log line that starts with `::` or holds `##[`, whoever wrote it."""
    if not os.environ.get("GITHUB_ACTIONS"):
        return text
    import re

    return re.sub(r"(?m)^(\s*:):", r"\1 :", text).replace("##[", "## [")
