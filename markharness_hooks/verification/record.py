"""Gathers what a verification finds, and makes its record."""

from markharness_hooks.analysis.impact import PRODUCER, Record
from markharness_hooks.git.ranges import Range
from markharness_hooks.text import printable
from markharness_hooks.verification.e2e import E2eDecision

RECORD_KIND = "verification"


class Tally:
    """The verdict is FAIL exactly when there is an issue."""

    def __init__(self) -> None:
        self.checks: list[Record] = []
        self.criteria: list[Record] = []
        self.issues: list[str] = []
        self.suggestions: list[str] = []

    def passed(self, name: str, detail: str) -> None:
        self._check(name, "PASS", detail)

    def skipped(self, name: str, detail: str) -> None:
        self._check(name, "SKIP", detail)

    def failed(self, name: str, detail: str, *issues: str) -> None:
        """Without `issues`, the detail is the issue."""
        self._check(name, "FAIL", detail)
        self.issues += [f"{name}: {issue}" for issue in issues or [detail]]

    def record(self, root: str, span: Range, e2e: E2eDecision, uncommitted_changes: bool) -> Record:
        return {
            "schema_version": 1,
            "record_kind": RECORD_KIND,
            "verdict": "FAIL" if self.issues else "PASS",
            "checks": self.checks,
            "acceptance_criteria": self.criteria,
            "critical_issues": list(map(printable, self.issues)),
            "suggestions": list(map(printable, self.suggestions)),
            "e2e": e2e._asdict(),
            "producer": PRODUCER,
            "project": root or ".",
            "base_commit": span.base,
            "head_commit": span.head,
            "uncommitted_changes": uncommitted_changes,
        }

    def _check(self, name: str, result: str, detail: str) -> None:
        self.checks.append({"name": name, "result": result, "detail": printable(detail)})
