"""Resolves a trailer to one pair, in the trailer's own commit."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from markharness_hooks.analysis.seals import seal_of, suggested_line, why_unconfirmable
from markharness_hooks.formats.trailers import Trailer, trailer_line
from markharness_hooks.model.cases import Case
from markharness_hooks.model.requirements import Requirement
from markharness_hooks.project.snapshot import Snapshot
from markharness_hooks.text import counted, did_you_mean, listed, quoted

_MOST_SUGGESTIONS = 50
_FORM = f"write `{trailer_line('REQUIREMENT', 'CASE', None)}`; `markharness-hooks review --print` prints such lines"


class Review(NamedTuple):
    """A trailer bound to one pair. `seal` is the one that fits the pair in that commit."""

    requirement_identity: str
    case_identity: str
    requirement_id: str
    case_id: str
    seal: str
    requirement_digest: str
    case_digest: str

    @property
    def pair_key(self) -> tuple[str, str]:
        return self.requirement_identity, self.case_identity


class Rejection(NamedTuple):
    reason: str
    help: str
    suggestions: Sequence[str] = ()
    # Whether a target exists in this project, which tells whose trailer it is where there are several.
    is_recognised: bool = True


Outcome = Review | Rejection


def resolve(trailer: Trailer, project: Snapshot, changed_identities: Collection[str]) -> Outcome:
    """`changed_identities` are what the commit changed, and nothing for a merge."""
    if trailer.malformed:
        return Rejection(trailer.malformed, _FORM, is_recognised=False)
    requirements = [project.requirements_named(target) for target in trailer.targets]
    cases = [project.cases_named(target) for target in trailer.targets]
    if trailer.is_upstream:
        requirements[1], cases[0] = [], []
    for position in range(len(trailer.targets)):
        if not requirements[position] and not cases[position]:
            return _unknown(trailer, position, project, requirements[-1 - position], cases[-1 - position])
    if len(trailer.targets) == 1:
        return _resolve_one_side(trailer.targets[0], requirements[0], cases[0], project, changed_identities)
    readings = [(r, c) for first, second in ((0, 1), (1, 0)) for r in requirements[first] for c in cases[second]]
    if not readings:
        return Rejection(f"it names two {'cases' if cases[0] else 'requirements'}, not one of each", _FORM)
    if len(readings) > 1:
        return _duplicated(trailer.targets)
    [(requirement, case)] = readings
    if not project.is_linked(requirement, case):
        partners = [partner.id for partner in project.requirements_of(case)]
        help = f"its requirements are {listed(partners)}" if partners else "link them in `requirement_uids` first"
        return Rejection(f"{quoted(case.id)} is not linked to {quoted(requirement.id)}", help)
    return _review(requirement, case)


def settle(outcomes: dict[str, Outcome]) -> tuple[str | None, Outcome]:
    """One outcome from that of each project, with the root of the project that it concerns, if just one."""
    resolved = [root for root, outcome in outcomes.items() if isinstance(outcome, Review)]
    if len(resolved) > 1:
        reason = f"it resolves in several projects: {listed(root or '.' for root in resolved)}"
        return None, Rejection(reason, "name the requirement and the case by their UIDs")
    recognised = (root for root, outcome in outcomes.items() if isinstance(outcome, Review) or outcome.is_recognised)
    root = resolved[0] if resolved else next(recognised, None)
    return root, next(iter(outcomes.values())) if root is None else outcomes[root]


def _resolve_one_side(
    target: str,
    requirements: list[Requirement],
    cases: list[Case],
    project: Snapshot,
    changed_identities: Collection[str],
) -> Outcome:
    if len(requirements) + len(cases) > 1:
        return _duplicated([target])
    if requirements:
        partner = "case"
        pairs = [(requirements[0], case) for case in project.cases_of(requirements[0])]
        changed = [pair for pair in pairs if pair[1].identity in changed_identities]
    else:
        partner = "requirement"
        pairs = [(requirement, cases[0]) for requirement in project.requirements_of(cases[0])]
        changed = [pair for pair in pairs if pair[0].identity in changed_identities]
    if not pairs:
        return Rejection(f"{quoted(target)} is linked to no {partner}", "link one in `requirement_uids` first")
    if len(pairs) == 1 or len(changed) == 1:
        return _review(*(changed or pairs)[0])
    by_id = target in (pairs[0][0].id, pairs[0][1].id)
    lines = (
        suggested_line(project, r, case, (r.id, case.id) if by_id else (r.uid or r.id, case.uid or case.id))
        for r, case in (changed or pairs)[:_MOST_SUGGESTIONS]
    )
    return Rejection(
        f"{quoted(target)} has {counted(len(pairs), partner)}, and the trailer does not say which one was compared",
        "name both sides, in one line for each pair that you compared",
        list(filter(None, lines)),
    )


def _review(requirement: Requirement, case: Case) -> Outcome:
    if obstacle := why_unconfirmable(requirement, case):
        return Rejection(*obstacle)
    identities = str(requirement.identity), str(case.identity)
    return Review(*identities, requirement.id, case.id, seal_of(requirement, case), requirement.digest, case.digest)


def _duplicated(targets: Sequence[str]) -> Rejection:
    reason = f"more than one thing answers to {listed(targets)}"
    return Rejection(reason, "use UIDs, and run `markharness-hooks validate` to find duplicates")


def _unknown(
    trailer: Trailer,
    position: int,
    project: Snapshot,
    other_requirements: list[Requirement],
    other_cases: list[Case],
) -> Rejection:
    target = trailer.targets[position]
    partners = [case.id for requirement in other_requirements for case in project.cases_of(requirement)]
    partners += [requirement.id for case in other_cases for requirement in project.requirements_of(case)]
    if target.startswith("tc-"):
        known = project.knowledge.case_ids()
    else:
        known = project.requirement_ids()
    if project.knowledge.has_unreadable_file:
        otherwise = "some files cannot be read, and it may be in one of them: run `markharness-hooks validate`"
    else:
        otherwise = f"the linked ones are {listed(partners)}" if partners else _FORM
    kind = ("requirement", "case")[position] if trailer.is_upstream else "requirement or case"
    help = did_you_mean(target, partners, "") or did_you_mean(target, known, otherwise)
    return Rejection(f"no {kind} is called {quoted(target)}", help, (), bool(other_requirements or other_cases))
