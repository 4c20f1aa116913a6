"""Findings as a GitLab Code Quality report."""

from typing import TypedDict

from markharness_hooks.model.findings import Finding
from markharness_hooks.model.verdict import Verdict
from markharness_hooks.report.findings.fingerprints import with_fingerprints
from markharness_hooks.text import abbreviated, printable

_SEVERITIES = {"error": "major", "warning": "minor", "note": "info"}


class _Lines(TypedDict):
    begin: int


class _Location(TypedDict):
    path: str
    lines: _Lines


class CodeQualityIssue(TypedDict):
    description: str
    check_name: str
    fingerprint: str
    severity: str
    location: _Location


def code_quality_report(verdict: Verdict) -> list[CodeQualityIssue]:
    issues = [_issue(finding, fingerprint) for finding, fingerprint in with_fingerprints(verdict.findings)]
    if verdict.obstacle:
        # The format has no other place for it, and an empty report would read as a pass.
        unchecked: CodeQualityIssue = {
            "description": printable(f"Could not check: {verdict.obstacle.message}. Help: {verdict.obstacle.help}"),
            "check_name": "could-not-check",
            "fingerprint": "could-not-check",
            "severity": "blocker",
            "location": {"path": ".", "lines": {"begin": 1}},
        }
        issues.insert(0, unchecked)
    return issues


def _issue(finding: Finding, fingerprint: str) -> CodeQualityIssue:
    place = finding.place
    description = finding.full_message
    location: _Location = {"path": ".", "lines": {"begin": 1}}
    if place.path:
        location = {"path": place.path, "lines": {"begin": place.line or 1}}
    elif place.commit:
        description += f" (in the message of commit {abbreviated(place.commit)})"
    if finding.full_help:
        description += f". Help: {finding.full_help}"
    return {
        "description": printable(description.replace("\n", " ")),
        "check_name": finding.rule,
        "fingerprint": fingerprint,
        "severity": _SEVERITIES[finding.severity],
        "location": location,
    }
