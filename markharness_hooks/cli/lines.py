"""Prints whole lines for people, in which text from the repository stays text."""

import sys
from argparse import Namespace
from collections.abc import Iterable

from markharness_hooks.cli.output import print_notice, print_text, style_for
from markharness_hooks.text import printable


def print_lines(lines: Iterable[str]) -> None:
    print_text("".join(f"{printable(line)}\n" for line in lines))


def print_remark(arguments: Namespace, severity: str, text: str) -> None:
    """A `note:`, `warning:` or `error:` on standard error that is no finding and stops nothing."""
    style = style_for(arguments, sys.stderr)
    print_notice(f"{style(severity, f'{severity}:')} {style(None, text)}")
