"""What `verify` writes, and the part of it that the Action's comment shows."""

from typing import Annotated, Literal, TypedDict

from markharness_hooks.model.payloads.common import CaseName, Producer, ProjectRoot, SchemaVersion

CheckResult = Literal["PASS", "FAIL", "SKIP"]


class VerifiedCheck(TypedDict):
    name: Annotated[
        str, "`build`, `typecheck`, `lint`, `tests`, `e2e`, `validate`, `pins`, `trailers`, `alignment` or `reports`."
    ]
    result: CheckResult
    detail: str


class CriterionSummary(TypedDict):
    criterion: Annotated[str, "The case's id and label."]
    met: Annotated[bool | None, "Null for a manual or unbound case, which a person must check."]
    evidence: Annotated[str, "The tests and their outcomes, or why there are none."]


class Criterion(CriterionSummary, CaseName):
    pass


class E2eSummary(TypedDict):
    ran: bool
    reason: Annotated[str, "Why the command ran, or did not."]


class E2eEntry(E2eSummary):
    confidence: Annotated[
        Literal["high", "low"] | None,
        "`high` with `--e2e`, `low` if UI words called for the command, null if nothing did.",
    ]
    matched_words: Annotated[
        list[str], "The UI words in the affected cases' steps, each as its English base form, sorted."
    ]


class _VerificationFields(TypedDict):
    schema_version: SchemaVersion
    record_kind: Literal["verification"]
    verdict: Annotated[Literal["PASS", "FAIL"], "`FAIL` exactly when there is a critical issue."]
    checks: Annotated[list[VerifiedCheck], "The project's commands, the four checks, then the reports."]
    critical_issues: Annotated[list[str], "The reasons for a `FAIL`."]
    suggestions: Annotated[list[str], "Advice that does not change the verdict."]
    head_commit: Annotated[str | None, "The commit that was checked out."]
    uncommitted_changes: Annotated[bool, "Whether the files that were verified differ from that commit."]


class VerificationSummary(_VerificationFields):
    acceptance_criteria: list[CriterionSummary]
    e2e: E2eSummary


class Verification(_VerificationFields):
    """What `markharness-hooks verify --output FILE` writes. All text is plain, one line, and may quote the
    repository."""

    acceptance_criteria: Annotated[list[Criterion], "One for each affected case, by case id."]
    e2e: E2eEntry
    producer: Producer
    project: ProjectRoot
    base_commit: str | None
