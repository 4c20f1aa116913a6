"""Each affected case as an acceptance criterion."""

from markharness_hooks.analysis.impact import Record
from markharness_hooks.analysis.results import CaseResult
from markharness_hooks.formats.test_reports.outcomes import Outcome
from markharness_hooks.text import collapsed, listed, printable, shortened


def criterion_of(result: CaseResult) -> Record:
    case = result.case
    return {
        "criterion": printable(f"{case.id}: {shortened(collapsed(case.label), 200)}"),
        "met": _is_met(result),
        "evidence": _evidence(result),
        "case_id": case.id,
        "case_uid": case.uid,
    }


def _is_met(result: CaseResult) -> bool | None:
    if result.is_automated:
        return result.outcome == Outcome.PASSED.value
    # A test cannot vouch for a case that nobody bound to it, but it can speak against it.
    return False if result.outcome == Outcome.FAILED.value else None


def _evidence(result: CaseResult) -> str:
    parts = [
        f"{outcome.value}: {listed(labels, 3)}"
        for outcome in reversed(Outcome)
        if (labels := [test.label for test in result.tests if test.outcome is outcome])
    ]
    if not result.is_automated:
        parts.insert(0, f"{result.mode or 'unbound'}, so a person must check it")
    return "; ".join(parts) or f"automated, but no test of this run carries the UID {result.case.uid}"
