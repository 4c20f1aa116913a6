"""Findings as workflow commands, which GitHub Actions shows beside the lines that they are about."""

from collections.abc import Mapping

from markharness_hooks import limits
from markharness_hooks.model.findings import Finding
from markharness_hooks.model.rules import Severity
from markharness_hooks.model.verdict import Verdict
from markharness_hooks.report.findings.text import describe_range
from markharness_hooks.text import abbreviated, printable, shortened

_COMMANDS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.NOTE: "notice"}


def render_annotations(verdict: Verdict) -> str:
    """GitHub shows the first ten of each level, and leaves the rest in the log."""
    lines = list(map(_of_finding, verdict.findings))
    if stop := verdict.obstacle:
        lines.insert(0, annotation(Severity.ERROR, [stop.message, f"help: {stop.help}"], {"title": "Could not check"}))
    if verdict.findings and verdict.range:
        lines.append(f"Compared {_defused(describe_range(verdict.range))}.\n")
    return "".join(lines)


def annotation(severity: Severity, lines: list[str], properties: Mapping[str, object]) -> str:
    message = _escaped(shortened("\n".join(map(_defused, lines)), limits.ANNOTATION_CHARACTERS))
    given = ",".join(
        f"{name}={_escaped(_defused(str(value))).replace(':', '%3A').replace(',', '%2C')}"
        for name, value in properties.items()
        if value is not None
    )
    return f"::{_COMMANDS[severity]} {given}::{message}\n"


def _of_finding(finding: Finding) -> str:
    path, line, column, commit = finding.place[:4]
    lines = [finding.message, *finding.hints, *(f"help: {finding.full_help}".split("\n") if finding.help else ())]
    properties: dict[str, object] = {"title": finding.rule}
    # The log shows no properties, so the message names the place too.
    if path:
        properties |= {"file": path, "line": line, "col": column}
        lines.append(f"at {path}:{line}" if line else f"at {path}")
    elif commit:
        lines.append(f"at line {line} of the message of commit {abbreviated(commit)}")
    return annotation(finding.severity, lines, properties)


def _defused(text: str) -> str:
    """The runner also obeys its older syntax, anywhere in a line."""
    return printable(text).replace("##[", "## [")


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\n", "%0A")
