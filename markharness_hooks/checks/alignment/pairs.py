"""The findings about open pairs."""

from collections.abc import Iterator

from markharness_hooks.analysis.alignment import Alignment, Concern, Pair
from markharness_hooks.analysis.seals import suggested_line, why_unconfirmable
from markharness_hooks.checks import rules_of
from markharness_hooks.checks.alignment import rules
from markharness_hooks.model.findings import Finding, Place
from markharness_hooks.project.places import Places
from markharness_hooks.project.snapshot import Snapshot
from markharness_hooks.text import abbreviated, counted, printable, quoted

_REPORTED_ONE_BY_ONE = (Concern.UNCONFIRMED, Concern.NEW_CASE, Concern.BOTH_CHANGED)


def pair_findings(alignment: Alignment, places: Places) -> Iterator[Finding]:
    for pair in alignment.pairs:
        if pair.concern in _REPORTED_ONE_BY_ONE and pair.severity:
            yield _open_pair(pair, alignment.project, places).always(pair.severity)


def minor_pair_findings(alignment: Alignment) -> Iterator[Finding]:
    """One note for all the pairs of a kind."""
    help = "nothing to do; `markharness-hooks impact` lists them"
    both_new = [pair for pair in alignment.pairs if pair.concern is Concern.BOTH_NEW]
    if both_new:
        yield Finding.of(rules.NEW_PAIRS, f"{counted(len(both_new), 'pair')} with both sides new", help)
    cases = {pair.case.address for pair in alignment.pairs if pair.concern is Concern.CASE_ONLY and pair.severity}
    if cases:
        message = f"{counted(len(cases), 'test case')} changed or added, with no change of the requirement"
        yield Finding.of(rules.CASE_ONLY, message, help)


def _open_pair(pair: Pair, project: Snapshot, places: Places) -> Finding:
    message, help = _describe(pair)
    if pair.last_void:
        message += f"; the review in {abbreviated(pair.last_void.commit.id)} is void: {pair.last_void.void_reason}"
    obstacle = why_unconfirmable(pair.requirement, pair.case)
    if obstacle:
        help = f"no trailer can confirm the pair while {obstacle.cause}: {obstacle.remedy}"
    line = suggested_line(project, pair.requirement, pair.case)
    rule = rules_of("alignment")[str(pair.concern)]
    return Finding.of(rule, message, help, _changed_place(pair, places), [line] if line else [])


def _describe(pair: Pair) -> tuple[str, str]:
    """The message and the help."""
    requirement, case = quoted(pair.requirement.id), quoted(pair.case.id)
    if pair.concern is Concern.BOTH_CHANGED:
        return (
            f"{requirement} and its case {case} both changed, but no review of the pair is recorded",
            "if they agree, confirm the pair with a trailer",
        )
    if pair.concern is Concern.NEW_CASE:
        return f"{case} is a new case of {requirement}", "if it fits the requirement, confirm the pair with a trailer"
    if pair.requirement_change is None:
        source = pair.requirement.source_place
        path = source.path if source and source.oid else pair.requirement.path
        return f"{case} changed, but its requirement {requirement} did not", _update(str(path))
    if pair.case_change:
        reason = "no one merge base shows that"
        if pair.requirement_change.in_doubt or pair.case_change.in_doubt:
            reason = "one was unreadable at the merge base"
        return (
            f"{requirement} and its case {case} may not have changed together: {reason}",
            "compare them, and confirm the pair with a trailer",
        )
    if pair.requirement_change.is_new:
        return f"{requirement} is new, but its case {case} did not change", _update(pair.case.path)
    return f"{requirement} changed, but its case {case} did not", _update(pair.case.path)


def _update(path: str) -> str:
    return f"update {printable(path)}, or confirm the pair with a trailer"


def _changed_place(pair: Pair, places: Places) -> Place:
    if pair.requirement_change:
        return places.of_requirement(pair.requirement, pair.requirement_change.before)
    return places.of_case(pair.case, pair.case_change.before if pair.case_change else None)
