"""`trailers`: every `Spec-Reviewed` line counts, or is reported."""

from collections.abc import Iterator, Sequence

from markharness_hooks.analysis.alignment import Pair
from markharness_hooks.analysis.confirmations import BROKEN_SEAL, Ledger
from markharness_hooks.analysis.targets import Rejection, Review
from markharness_hooks.formats.trailers import Trailer, Uncounted
from markharness_hooks.model.findings import Finding, Place
from markharness_hooks.rules import Severity
from markharness_hooks.text import counted, listed, shortened

_PAIRS_NAMED = 3
_REVIEW = "markharness-hooks review --amend"


def check_history(ledger: Ledger) -> Iterator[Finding]:
    """What is committed is never an error: it could only be fixed by rewriting history."""
    for commit, trailer, rejection in ledger.rejected:
        yield rejected(rejection, _line(trailer, commit=commit.id))._replace(severity=Severity.WARNING)
    for commit, line in ledger.uncounted:
        yield uncounted(line, None, commit.id)
    standing = {each.review[:2] for each in ledger.confirmations if not each.voided_by}
    for commit, trailer, review, voided_by, reason in ledger.confirmations:
        if voided_by and review[:2] in standing:
            help = "nothing to do: another trailer confirms the pair"
            yield _void(review, str(reason), help, _line(trailer, commit=commit.id))._replace(severity=Severity.NOTE)
        elif voided_by:
            help = f"compare the pair again, and confirm it with `{_REVIEW}`"
            yield _void(review, str(reason), help, _line(trailer, commit=commit.id))


def rejected(rejection: Rejection, place: Place) -> Finding:
    message = f"this trailer confirms nothing: {rejection.reason}"
    return Finding("rejected-trailer", message, rejection.help, place, trailers=tuple(rejection.suggestions))


def rejected_in_message(trailer: Trailer, rejection: Rejection, path: str, amend_would_resolve: bool) -> Finding:
    finding = rejected(rejection, _line(trailer, path))
    if not amend_would_resolve:
        return finding
    message = f"unless this is an amend, {finding.message}"
    return finding._replace(message=message, severity=Severity.WARNING)


def broken_seal(trailer: Trailer, review: Review, path: str, right_line: str) -> Finding:
    finding = _void(review, BROKEN_SEAL, "compare the pair again, then replace the line", _line(trailer, path))
    return finding._replace(trailers=(right_line,))


def sealed(trailer: Trailer, review: Review, path: str) -> Finding:
    message = f"sealed as ({review.requirement_id}, {review.case_id}) @{review.seal}"
    return Finding("trailer-sealed", message, None, Place(path, trailer.line, 1))


def uncounted(line: Uncounted, path: str | None, commit: str | None = None) -> Finding:
    message = f"this line was not counted as a trailer: {line.reason}"
    return Finding("uncounted-trailer", message, line.help, _line(line, path, commit))


def touched(pairs: Sequence[Pair]) -> Finding:
    named = listed(
        (f"({pair.requirement.id}, {pair.case.id})" for pair in pairs), _PAIRS_NAMED, lambda p: shortened(p, 200)
    )
    message = f"this commit touches {counted(len(pairs), 'pair')} that it does not confirm: {named}"
    return Finding("touched-pairs", message, f"before you push, compare both sides with `{_REVIEW}`")


def _void(review: Review, reason: str, help: str, place: Place) -> Finding:
    message = f"the review of `{review.requirement_id}` and `{review.case_id}` is void: {reason}"
    return Finding("void-trailer", message, help, place)


def _line(line: Trailer | Uncounted, path: str | None = None, commit: str | None = None) -> Place:
    return Place(path, line.line, 1, commit, line.text[:300] or None, len(line.text))
