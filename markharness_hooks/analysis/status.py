"""The report of `status` as plain values: its JSON, and what every other format is rendered from."""

from collections import Counter
from collections.abc import Iterable, Sequence

from markharness_hooks.analysis.confirmations import Confirmation, Ledger
from markharness_hooks.analysis.coverage import RULE_VERSION, Selection
from markharness_hooks.analysis.review_states import PairStatus
from markharness_hooks.model.history import Commit
from markharness_hooks.model.payloads.common import PRODUCER, Gap
from markharness_hooks.model.payloads.details import ChangeEntry
from markharness_hooks.model.payloads.status import (
    DatedCommit,
    IgnoredTrailer,
    ReviewEntry,
    StateCounts,
    StatusPair,
    StatusReport,
    VoidReviewEntry,
)
from markharness_hooks.project.snapshot import Snapshot


def status_report(
    project: Snapshot,
    head: Commit,
    since: str | None,
    selection: Selection,
    statuses: Sequence[PairStatus],
    gaps: list[Gap],
    ledger: Ledger,
) -> StatusReport:
    pairs = list(map(pair_entry, statuses))
    return {
        "schema_version": 1,
        "record_kind": "review_status",
        "producer": PRODUCER,
        "rule_version": RULE_VERSION,
        "project": project.root or ".",
        "at_commit": head.id,
        "at_date": head.date,
        "since_commit": since,
        "narrowed_to": selection.narrowing(),
        "counts": _counts(pairs),
        "pairs": pairs,
        "gaps": gaps,
        "ignored_trailers": _ignored_trailers(ledger),
    }


def mark_scope(report: StatusReport, project: Snapshot, release_id: str, scope: list[str] | None) -> None:
    """`scope` is None if the release is unrecorded."""
    if scope is None:
        report["unrecorded_release"] = release_id
        return
    selected_uids = set(scope)
    for pair in report["pairs"]:
        pair["selected"] = pair["case_uid"] in selected_uids
    existing = set(project.knowledge.case_uids())
    report["release"] = {
        "release_id": release_id,
        "counts": _counts(pair for pair in report["pairs"] if pair["selected"]),
        "absent_case_uids": [uid for uid in scope if uid not in existing],
    }


def pair_entry(status: PairStatus) -> StatusPair:
    return {
        "requirement_id": status.requirement.id,
        "requirement_uid": status.requirement.uid,
        "case_id": status.case.id,
        "case_uid": status.case.uid,
        "state": status.state,
        "review": _review(status.review) if status.review else None,
        "void_review": _void_review(status.void_review) if status.void_review else None,
        "requirement_changed": dated(status.requirement_changed) if status.requirement_changed else None,
        "case_changed": dated(status.case_changed) if status.case_changed else None,
        "agreed_at": status.agreed_at,
        "tracked": status.case.is_tracked,
    }


def change_entry(commit: Commit) -> ChangeEntry:
    subject, _, _ = commit.message.lstrip().partition("\n")
    return {**dated(commit), "author": commit.author, "subject": subject.rstrip()}


def dated(commit: Commit) -> DatedCommit:
    return {"commit": commit.id, "date": commit.date}


def _review(review: Confirmation) -> ReviewEntry:
    return {
        "commit": review.commit.id,
        "reviewer": review.trailer.reviewer or review.commit.author,
        "date": review.commit.date,
        "sealed": review.trailer.seal is not None,
    }


def _void_review(review: Confirmation) -> VoidReviewEntry:
    assert review.voided_by and review.void_reason
    return {**_review(review), "voided_by": review.voided_by.id, "reason": review.void_reason}


def _counts(pairs: Iterable[StatusPair]) -> StateCounts:
    states = Counter(pair["state"] for pair in pairs)
    return {"reviewed": states["reviewed"], "suspect": states["suspect"], "unreviewed": states["unreviewed"]}


def _ignored_trailers(ledger: Ledger) -> list[IgnoredTrailer]:
    ignored: list[IgnoredTrailer] = []
    for rejected in ledger.rejected:
        ignored.append(
            {"commit": rejected.commit.id, "text": rejected.trailer.text, "reason": rejected.rejection.reason}
        )
    for commit, line in ledger.uncounted:
        ignored.append({"commit": commit.id, "text": line.text, "reason": line.reason})
    return ignored
