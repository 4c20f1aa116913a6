"""The few lines that `verify` prints: enough for a caller to decide on, and never more than a glance."""

import re

from markharness_hooks.formats.inputs import TERMINAL_CODE
from markharness_hooks.model.payloads.verification import Criterion
from markharness_hooks.report.findings.text import describe_range
from markharness_hooks.report.style import Style
from markharness_hooks.text import collapsed, counted, listed, shortened
from markharness_hooks.verification.verify import VerifyResult

_MOST_LINES = 15
_MOST_WARNING_LINES = 3
_LONGEST_LINE = 400
_COUNTS = re.compile(r"\b\d+ (passed|passing|failed|failing|failures?|errors?|skipped|deselected)\b|\bTests run: \d")
# Playwright and Mocha give each outcome a line of its own.
_LONE_COUNT = re.compile(r"\d+ (passed|passing|failed|failing|flaky|skipped|pending|interrupted|did not run)( \(.+\))?")


def render_summary(result: VerifyResult, style: Style) -> str:
    """Every line starts with a label of ours, so that no command's output can pass for the verdict."""
    record = result.record
    lines = [f"RANGE: {describe_range(result.range)}"]
    tests = result.runs.get("tests")
    if tests:
        lines.append(f"COMMAND: {collapsed(tests.command)}")
        lines.append(f"SUMMARY: {summary_line(tests.last_output)}")
        lines.append(f"EXIT_CODE: {tests.exit_code}")
    else:
        lines += ["COMMAND: none", "SUMMARY: no `tests` command ran", "EXIT_CODE: none"]
    e2e = result.runs.get("e2e")
    if e2e:
        lines.append(f"E2E: ran; {record['e2e']['reason']}")
        lines.append(f"E2E_SUMMARY: {summary_line(e2e.last_output)}")
    else:
        lines.append(f"E2E: not run; {record['e2e']['reason']}")
    checks = [f"{check['name']} {check['result']}" for check in record["checks"] if check["result"] != "SKIP"]
    lines.append(f"CHECKS: {', '.join(checks)}")
    lines.append(_criteria_line(record["acceptance_criteria"]))
    lines += _labelled_lines("warning", result.warnings, _MOST_WARNING_LINES)
    lines += _labelled_lines("issue", record["critical_issues"], _MOST_LINES - len(lines) - 1)
    verdict = style("good" if record["verdict"] == "PASS" else "error", f"VERDICT: {record['verdict']}")
    return "".join(f"{style(None, shortened(line, _LONGEST_LINE))}\n" for line in lines) + f"{verdict}\n"


def summary_line(output: str) -> str:
    """A test runner's own summary: the last line of its output that counts tests, or else the last line."""
    stripped = (collapsed(line).strip("= ") for line in TERMINAL_CODE.sub("", output).splitlines())
    lines = list(filter(None, stripped))
    for line in reversed(lines):
        if _LONE_COUNT.fullmatch(line):
            return ", ".join(filter(_LONE_COUNT.fullmatch, lines))
        if _COUNTS.search(line):
            return line
    return lines[-1] if lines else "(no output)"


def _criteria_line(criteria: list[Criterion]) -> str:
    met = sum(criterion["met"] is True for criterion in criteria)
    not_met = sum(criterion["met"] is False for criterion in criteria)
    for_a_person = [criterion["case_id"] for criterion in criteria if criterion["met"] is None]
    line = f"CRITERIA: {met} met, {not_met} not met, {len(for_a_person)} for a person"
    if for_a_person:
        line += f": {listed(for_a_person, 3)}"
    return line


def _labelled_lines(noun: str, texts: list[str], most_lines: int) -> list[str]:
    if len(texts) > most_lines:
        shown = texts[: most_lines - 1]
        texts = [*shown, f"and {counted(len(texts) - len(shown), f'more {noun}')}; `--output FILE` records all"]
    return [f"{noun.upper()}: {text}" for text in texts]
