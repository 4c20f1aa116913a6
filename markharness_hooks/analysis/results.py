"""What test reports say about a project's cases. Tests are matched by case UID alone, and none is ever preferred."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from markharness_hooks.analysis.impact import PRODUCER, Record
from markharness_hooks.formats.knowledge.entities import Case
from markharness_hooks.formats.test_reports.outcomes import Outcome, ReportedTest, worst
from markharness_hooks.project.bindings import Binding, bindings_of, scope_of
from markharness_hooks.project.names import cases_meant_by
from markharness_hooks.project.snapshot import Snapshot

NOT_RUN = "not_run"


class CaseResult(NamedTuple):
    case: Case
    mode: str | None
    tests: Sequence[ReportedTest]

    @property
    def is_automated(self) -> bool:
        return self.mode == "automated"

    @property
    def outcome(self) -> str:
        return worst(test.outcome for test in self.tests).value if self.tests else NOT_RUN

    @property
    def test_count(self) -> int:
        """The parameterised variants of one function are one test."""
        return len({test.function for test in self.tests})


def results_of(
    cases: Iterable[Case], bindings: Mapping[str, Binding], tests: Iterable[ReportedTest]
) -> list[CaseResult]:
    by_uid = _by_uid(tests)
    uids = ((case, case.uid or "") for case in cases)
    return [
        CaseResult(case, bindings[uid].mode if uid in bindings else None, by_uid.get(uid, ())) for case, uid in uids
    ]


def unknown_uids(project: Snapshot, tests: Iterable[ReportedTest]) -> list[Record]:
    known = set(project.feature_units.values("case_uid"))
    return [
        {"case_uid": uid, "tests": list(map(_test, holders)), "suggested_uid": _meant(project, uid)}
        for uid, holders in sorted(_by_uid(tests).items())
        if uid not in known
    ]


def results_report(project: Snapshot, tests: Sequence[ReportedTest], release_id: str | None) -> Record:
    scope = None if release_id is None else scope_of(project, release_id)
    results = results_of(project.cases(), bindings_of(project), tests)
    outcomes = Counter(result.outcome for result in results)
    automated = [result for result in results if result.is_automated]
    return {
        "schema_version": 1,
        "record_kind": "test_results",
        "producer": PRODUCER,
        "project": project.root or ".",
        "counts": {outcome: outcomes[outcome] for outcome in (*(each.value for each in Outcome), NOT_RUN)},
        "cases": list(map(_case, results)),
        "automated_without_test": [result.case.id for result in automated if not result.tests],
        "automated_with_several_tests": [result.case.id for result in automated if result.test_count > 1],
        "unknown_case_uids": unknown_uids(project, tests),
        "tests_without_case_uid": sum(not test.case_uids for test in tests),
        "release": None if release_id is None else _release(release_id, scope, results),
    }


def automated_cases(report: Record) -> list[Record]:
    """Those that the gate is about: all of them, or those in the release's scope."""
    chosen = report["release"] and set(report["release"]["selected_case_ids"])
    automated = (case for case in report["cases"] if case["binding_mode"] == "automated")
    return [case for case in automated if chosen is None or case["case_id"] in chosen]


def has_one_passing_test(case: Record) -> bool:
    return (case["test_count"], case["outcome"]) == (1, Outcome.PASSED.value)


def _by_uid(tests: Iterable[ReportedTest]) -> dict[str, list[ReportedTest]]:
    by_uid = defaultdict(list)
    for test in tests:
        for uid in test.case_uids:
            by_uid[uid].append(test)
    return by_uid


def _meant(project: Snapshot, written: str) -> str | None:
    """The usual slips: a case's id, or the `uid` in its scenario file, in place of the case UID."""
    cases = cases_meant_by(project, written)
    return cases[0].uid if cases else None


def _release(release_id: str, scope: list[str] | None, results: list[CaseResult]) -> Record:
    chosen = set(scope or ())
    selected = [result for result in results if result.case.uid in chosen]
    others = [result for result in results if scope is not None and result.case.uid not in chosen]
    return {
        "release_id": release_id,
        "recorded": scope is not None,
        "selected_case_ids": [result.case.id for result in selected],
        "selected_not_run": [result.case.id for result in selected if not result.tests],
        "run_outside_scope": [result.case.id for result in others if result.tests],
        "absent_case_uids": sorted(chosen.difference(result.case.uid for result in selected)),
    }


def _case(result: CaseResult) -> Record:
    return {
        "case_id": result.case.id,
        "case_uid": result.case.uid,
        "binding_mode": result.mode,
        "outcome": result.outcome,
        "test_count": result.test_count,
        "tests": list(map(_test, result.tests)),
    }


def _test(test: ReportedTest) -> Record:
    return {"name": test.label, "outcome": test.outcome.value}
