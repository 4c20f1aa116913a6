"""Finds a test runner's own summary in its output."""

import re

from markharness_hooks.formats.inputs import TERMINAL_CODE
from markharness_hooks.text import collapsed

_TALLY = re.compile(r"\b\d+ (passed|passing|failed|failing|failures?|errors?|skipped|deselected)\b|\bTests run: \d")
# Playwright and Mocha give each outcome a line of its own.
_LONE_COUNT = re.compile(r"\d+ (passed|passing|failed|failing|flaky|skipped|pending|interrupted|did not run)( \(.+\))?")


def summary_line(output: str) -> str:
    """The last line that counts tests, or else the last line."""
    lines = [text for line in TERMINAL_CODE.sub("", output).splitlines() if (text := collapsed(line).strip("= "))]
    last_tally = next((line for line in reversed(lines) if _TALLY.search(line) or _LONE_COUNT.fullmatch(line)), None)
    if last_tally and _LONE_COUNT.fullmatch(last_tally):
        return ", ".join(filter(_LONE_COUNT.fullmatch, lines))
    return last_tally or (lines[-1] if lines else "(no output)")
