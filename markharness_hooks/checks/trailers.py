"""`trailers`: every `Spec-Reviewed` line counts, or is reported."""

from collections.abc import Iterator, Sequence

from markharness_hooks.analysis.alignment import Pair
from markharness_hooks.analysis.confirmations import BROKEN_SEAL, Ledger
from markharness_hooks.analysis.targets import Rejection, Review
from markharness_hooks.formats.trailers import Trailer, Uncounted
from markharness_hooks.model.findings import Finding, Place
from markharness_hooks.model.rules import Rule, Severity
from markharness_hooks.text import counted, listed, shortened

REJECTED_TRAILER = Rule("rejected-trailer", Severity.ERROR, shown_by_impact=True)
UNCOUNTED_TRAILER = Rule("uncounted-trailer", Severity.WARNING, shown_by_impact=True)
VOID_TRAILER = Rule("void-trailer", Severity.WARNING, shown_by_impact=True)
TRAILER_SEALED = Rule("trailer-sealed", Severity.NOTE)
TOUCHED_PAIRS = Rule("touched-pairs", Severity.NOTE)

_PAIRS_NAMED = 3
_REVIEW = "markharness-hooks review --amend"


def check_history(ledger: Ledger) -> Iterator[Finding]:
    """What is committed is never an error: it could only be fixed by rewriting history."""
    for commit, trailer, rejection in ledger.rejected:
        yield rejected(rejection, _line(trailer, commit=commit.id)).at_most(Severity.WARNING)
    for commit, line in ledger.uncounted:
        yield uncounted(line, None, commit.id)
    standing = {key for each in ledger.confirmations if not each.voided_by for key in each.pair_keys}
    for commit, trailer, review, pair_keys, voided_by, reason in ledger.confirmations:
        if voided_by and not standing.isdisjoint(pair_keys):
            help = "nothing to do: another trailer confirms the pair"
            yield _void(review, str(reason), help, _line(trailer, commit=commit.id)).at_most(Severity.NOTE)
        elif voided_by:
            help = f"compare the pair again, and confirm it with `{_REVIEW}`"
            yield _void(review, str(reason), help, _line(trailer, commit=commit.id))


def rejected(rejection: Rejection, place: Place) -> Finding:
    message = f"this trailer confirms nothing: {rejection.reason}"
    return Finding.of(REJECTED_TRAILER, message, rejection.help, place, trailers=tuple(rejection.suggestions))


def rejected_in_message(trailer: Trailer, rejection: Rejection, path: str, amend_would_resolve: bool) -> Finding:
    finding = rejected(rejection, _line(trailer, path))
    if not amend_would_resolve:
        return finding
    message = f"unless this is an amend, {finding.message}"
    return finding._replace(message=message).at_most(Severity.WARNING)


def broken_seal(trailer: Trailer, review: Review, path: str, right_line: str) -> Finding:
    finding = _void(review, BROKEN_SEAL, "compare the pair again, then replace the line", _line(trailer, path))
    return finding._replace(trailers=(right_line,))


def sealed(trailer: Trailer, review: Review, path: str) -> Finding:
    message = f"sealed as ({review.requirement_id}, {review.case_id}) @{review.seal}"
    return Finding.of(TRAILER_SEALED, message, None, Place(path, trailer.line, 1))


def uncounted(line: Uncounted, path: str | None, commit: str | None = None) -> Finding:
    message = f"this line was not counted as a trailer: {line.reason}"
    return Finding.of(UNCOUNTED_TRAILER, message, line.help, _line(line, path, commit))


def touched(pairs: Sequence[Pair]) -> Finding:
    named = listed(
        (f"({pair.requirement.id}, {pair.case.id})" for pair in pairs), _PAIRS_NAMED, lambda p: shortened(p, 200)
    )
    message = f"this commit touches {counted(len(pairs), 'pair')} that it does not confirm: {named}"
    return Finding.of(TOUCHED_PAIRS, message, f"before you push, compare both sides with `{_REVIEW}`")


def _void(review: Review, reason: str, help: str, place: Place) -> Finding:
    message = f"the review of `{review.requirement_id}` and `{review.case_id}` is void: {reason}"
    return Finding.of(VOID_TRAILER, message, help, place)


def _line(line: Trailer | Uncounted, path: str | None = None, commit: str | None = None) -> Place:
    return Place(path, line.line, 1, commit, line.text[:300] or None, len(line.text))
