"""The few lines that `verify` prints: enough for a caller to decide on, and never more than a glance."""

from collections import Counter

from markharness_hooks.report.findings.text import describe_range
from markharness_hooks.report.style import Style
from markharness_hooks.text import collapsed, counted, listed, shortened
from markharness_hooks.verification.summary_line import summary_line
from markharness_hooks.verification.verify import Verification

_MOST_LINES = 15
_LONGEST_LINE = 400


def render_summary(verification: Verification, style: Style) -> str:
    """Every line starts with a label of ours, so that no command's output can pass for the verdict."""
    record, span, runs = verification
    tests, e2e, criteria = runs.get("tests"), runs.get("e2e"), record["acceptance_criteria"]
    met = Counter(criterion["met"] for criterion in criteria)
    checks = (f"{each['name']} {each['result']}" for each in record["checks"] if each["result"] != "SKIP")
    lines = [
        f"RANGE: {describe_range(span)}",
        f"COMMAND: {collapsed(tests.command) if tests else 'none'}",
        f"SUMMARY: {summary_line(tests.last_output) if tests else 'no `tests` command ran'}",
        f"EXIT_CODE: {tests.exit_code if tests else 'none'}",
        f"E2E: {'ran' if e2e else 'not run'}; {record['e2e']['reason']}",
        *([f"E2E_SUMMARY: {summary_line(e2e.last_output)}"] if e2e else ()),
        f"CHECKS: {', '.join(checks)}",
        f"CRITERIA: {met[True]} met, {met[False]} not met, {met[None]} for a person",
    ]
    if met[None]:
        lines[-1] += f": {listed((each['case_id'] for each in criteria if each['met'] is None), 3)}"
    issues, room = record["critical_issues"], _MOST_LINES - len(lines) - 1
    shown = issues if len(issues) <= room else issues[: room - 1]
    lines += [f"ISSUE: {issue}" for issue in shown]
    if len(shown) < len(issues):
        lines.append(f"ISSUE: and {counted(len(issues) - len(shown), 'more issue')}; `--output FILE` records all")
    verdict = style("good" if record["verdict"] == "PASS" else "error", f"VERDICT: {record['verdict']}")
    return "".join(f"{style(None, shortened(line, _LONGEST_LINE))}\n" for line in lines) + f"{verdict}\n"
