"""Keeps text from a repository inert in Markdown. Only in code does GitHub leave HTML and mentions alone."""

import re

from markharness_hooks.text import printable, shortened

_BACKTICKS = re.compile("`+")


def code(text: str) -> str:
    line = printable(shortened(text, 300)) or " "
    fence = _fence(line, 1)
    padding = " " if "`" in line else ""
    return f"{fence}{padding}{line}{padding}{fence}"


def cell(text: str) -> str:
    """A code span for a table, where a pipe ends the cell even between backticks."""
    return code(text).replace("|", "\\|")


def code_block(text: str, language: str = "") -> str:
    body = "\n".join(map(printable, text.split("\n")))
    fence = _fence(body, 3)
    return f"{fence}{language}\n{body}\n{fence}"


def _fence(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in _BACKTICKS.findall(text))])


FILTERS = {"code": code, "cell": cell, "code_block": code_block}
