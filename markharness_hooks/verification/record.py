"""Gathers what a verification finds, and makes its record."""

from markharness_hooks.model.history import Range
from markharness_hooks.model.payloads.common import PRODUCER
from markharness_hooks.model.payloads.verification import CheckResult, Criterion, E2eEntry, Verification, VerifiedCheck
from markharness_hooks.text import printable

RECORD_KIND = "verification"


class Checklist:
    """The verdict is FAIL exactly when there is an issue."""

    def __init__(self) -> None:
        self.checks: list[VerifiedCheck] = []
        self.criteria: list[Criterion] = []
        self.issues: list[str] = []
        self.warnings: list[str] = []  # Why a PASS may mean less than it seems to. The summary prints these.
        self.suggestions: list[str] = []

    def passed(self, name: str, detail: str) -> None:
        self._add_check(name, "PASS", detail)

    def skipped(self, name: str, detail: str) -> None:
        self._add_check(name, "SKIP", detail)

    def failed(self, name: str, detail: str, *issues: str) -> None:
        """Without `issues`, the detail is the issue."""
        self._add_check(name, "FAIL", detail)
        self.issues += [f"{name}: {issue}" for issue in issues or [detail]]

    def record(self, root: str, commit_range: Range, e2e: E2eEntry, uncommitted_changes: bool) -> Verification:
        return {
            "schema_version": 1,
            "record_kind": "verification",
            "verdict": "FAIL" if self.issues else "PASS",
            "checks": self.checks,
            "acceptance_criteria": self.criteria,
            "critical_issues": list(map(printable, self.issues)),
            "suggestions": list(map(printable, self.warnings + self.suggestions)),
            "e2e": e2e,
            "producer": PRODUCER,
            "project": root or ".",
            "base_commit": commit_range.base,
            "head_commit": commit_range.head,
            "uncommitted_changes": uncommitted_changes,
        }

    def _add_check(self, name: str, result: CheckResult, detail: str) -> None:
        self.checks.append({"name": name, "result": result, "detail": printable(detail)})
