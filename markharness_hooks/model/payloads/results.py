"""What `results` prints."""

from typing import Annotated, Literal, TypedDict

from markharness_hooks.model.payloads.common import CaseName, Count, Mode, Producer, ProjectRoot, SchemaVersion, Tracked

TestOutcome = Literal["passed", "flaky", "skipped", "failed"]
CaseOutcome = Literal[TestOutcome, "not_run"]
_CaseIds = Annotated[list[str], "Case ids."]


class OutcomeCounts(TypedDict):
    passed: Count
    flaky: Count
    skipped: Count
    failed: Count
    not_run: Count


class ResultsTest(TypedDict):
    name: Annotated[str, "The file or class, then the title."]
    outcome: TestOutcome


class ResultsCase(CaseName):
    tracked: Tracked
    binding_mode: Mode | None
    outcome: Annotated[CaseOutcome, "The worst of its tests."]
    test_count: Annotated[Count, "Parameterised variants count as one."]
    tests: list[ResultsTest]


class UnknownCaseUid(TypedDict):
    case_uid: Annotated[str, "The case UID or id that the tests give."]
    tests: list[ResultsTest]
    suggested_uid: Annotated[str | None, "The case UID, if the test gives its scenario's UID instead."]


class ResultsRelease(TypedDict):
    release_id: str
    recorded: Annotated[bool, "If false, the lists are empty."]
    selected_case_ids: list[str]
    selected_not_run: _CaseIds
    run_outside_scope: _CaseIds
    absent_case_uids: Annotated[list[str], "In the scope, but no such case exists."]


class ResultsReport(TypedDict):
    """What `markharness-hooks results --format json` prints."""

    schema_version: SchemaVersion
    record_kind: Literal["test_results"]
    producer: Producer
    project: ProjectRoot
    counts: Annotated[OutcomeCounts, "Cases by outcome."]
    cases: Annotated[list[ResultsCase], "Every case, by id."]
    automated_without_test: _CaseIds
    automated_with_several_tests: _CaseIds
    tracked_without_test: Annotated[list[str], "Tracked tests whose file and name fit no test of the reports."]
    tracked_with_several_tests: Annotated[list[str], "Tracked tests that fit several, of which none is picked."]
    unknown_case_uids: Annotated[list[UnknownCaseUid], "UIDs and ids on tests that match no case."]
    tests_without_case_uid: Count
    release: Annotated[ResultsRelease | None, "Null without `--release`."]
