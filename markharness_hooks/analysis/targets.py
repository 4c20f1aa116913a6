"""Resolves a trailer to one pair of one project, in the trailer's own commit."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from markharness_hooks.analysis.pair_names import PairNames
from markharness_hooks.analysis.seals import fitting_seals, seal_of, suggested_line, why_unconfirmable
from markharness_hooks.formats.trailers import Trailer, trailer_line
from markharness_hooks.model.cases import Case
from markharness_hooks.model.changes import Link
from markharness_hooks.model.requirements import Requirement
from markharness_hooks.project.snapshot import Snapshot
from markharness_hooks.text import counted, did_you_mean, listed, quoted

_MOST_SUGGESTED_LINES = 50
# Looking for a misspelt name reads every name of the project, so only the first unknown names of a commit get that.
_MOST_SPELLING_HINTS = 50
_FORM = f"write `{trailer_line('REQUIREMENT', 'CASE', None)}`; `markharness-hooks review --print` prints such lines"


class Review(NamedTuple):
    """A trailer bound to one pair, as that pair is in the trailer's commit."""

    requirement_identity: str
    case_identity: str
    requirement_id: str
    case_id: str
    seal: str  # The one that the tool would write.
    requirement_digest: str
    case_digest: str
    has_wrong_seal: bool = False

    @property
    def pair_key(self) -> tuple[str, str]:
        return self.requirement_identity, self.case_identity


class Rejection(NamedTuple):
    reason: str
    help: str
    suggestions: Sequence[str] = ()
    # Whether a target exists in this project, which tells whose trailer it is where there are several.
    is_recognised: bool = True
    # A name is unknown or ambiguous, so a seal may still tell which pair was meant.
    has_unclear_name: bool = False


Outcome = Review | Rejection


class Resolver:
    """For the trailers of one commit. `changed` gives the identities that the commit changed, and none for a merge."""

    def __init__(self, project: Snapshot, changed: Callable[[], Collection[str]] = tuple) -> None:
        self.project = project
        self._names = PairNames(project)
        self._find_changed = changed
        self._found: dict[tuple[tuple[str, ...], bool], Link | Rejection] = {}
        self._reviewed: dict[tuple[str, str], Link] = {}
        self._seals_near: dict[str, dict[str, list[Link]]] = {}
        self._unknown_count = 0

    def by_name(self, trailer: Trailer) -> Outcome:
        if trailer.malformed:
            return Rejection(trailer.malformed, _FORM, is_recognised=False)
        key = (trailer.targets, trailer.is_upstream)
        if key not in self._found:
            if len(trailer.targets) == 1:
                self._found[key] = self._find_by_one_name(trailer)
            else:
                self._found[key] = self._find_by_two_names(trailer)
        found = self._found[key]
        if isinstance(found, Rejection):
            return found
        obstacle = why_unconfirmable(found.requirement, found.case)
        if obstacle:
            return Rejection(obstacle.cause, obstacle.remedy)
        return self._review(found, trailer.seal)

    def by_seal(self, trailer: Trailer) -> list[Review]:
        """The linked pairs that the seal fits. Those of a side that the trailer still names rightly go before all."""
        seal = str(trailer.seal)
        near = {link.addresses: link for name in trailer.targets for link in self._pairs_near(name).get(seal, ())}
        links = list(near.values()) or self._all_pairs_by_seal.get(seal, [])
        return [self._review(link, seal) for link in links]

    def pair_of(self, review: Review) -> Link:
        """For a review that this resolver gave."""
        return self._reviewed[review.pair_key]

    def _review(self, link: Link, given_seal: str | None) -> Review:
        requirement, case = link
        seal = seal_of(self.project, requirement, case)
        review = Review(
            requirement_identity=str(requirement.identity),
            case_identity=str(case.identity),
            requirement_id=requirement.id,
            case_id=case.id,
            seal=seal,
            requirement_digest=requirement.digest,
            case_digest=case.digest,
            has_wrong_seal=given_seal not in (None, seal) and given_seal not in fitting_seals(requirement, case),
        )
        self._reviewed[review.pair_key] = link
        return review

    def _find_by_two_names(self, trailer: Trailer) -> Link | Rejection:
        first, second = trailer.targets
        readings = self._readings(first, second)
        if not readings and not trailer.is_upstream:
            readings = self._readings(second, first)
        if not readings:
            return self._why_no_reading(trailer)
        if len(readings) > 1:
            return self._ambiguous(trailer, readings)
        requirement, case = readings[0]
        if not self.project.is_linked(requirement, case):
            partners = [partner.id for partner in self.project.requirements_of(case)]
            help = f"its requirements are {listed(partners)}" if partners else _how_to_link(case)
            return Rejection(f"{quoted(case.id)} is not linked to {quoted(requirement.id)}", help)
        return readings[0]

    def _readings(self, requirement_name: str, case_name: str) -> list[Link]:
        requirements = self._names.requirements_named(requirement_name)
        return [Link(each, case) for each in requirements for case in self._names.cases_named_beside(each, case_name)]

    def _find_by_one_name(self, trailer: Trailer) -> Link | Rejection:
        [name] = trailer.targets
        requirements, cases = self._names.requirements_named(name), self._names.cases_named(name)
        if not requirements and not cases:
            return self._unknown(name, "requirement or case", None)
        links = self._links_of(name)
        if len(requirements) + len(cases) > 1:
            return self._ambiguous(trailer, links)
        partner = "case" if requirements else "requirement"
        if not links:
            return Rejection(
                f"{quoted(name)} is linked to no {partner}", _how_to_link(requirements[0] if requirements else cases[0])
            )
        if len(links) == 1:
            return links[0]
        if requirements:
            changed = [link for link in links if link.case.identity in self._changed]
        else:
            changed = [link for link in links if link.requirement.identity in self._changed]
        if len(changed) == 1:
            return changed[0]
        return Rejection(
            f"{quoted(name)} has {counted(len(links), partner)}, and the trailer does not say which one was compared",
            "name both sides, in one line for each pair that you compared",
            self._suggestions(changed or links, by_uid=name not in (links[0].requirement.id, links[0].case.id)),
            has_unclear_name=True,
        )

    def _ambiguous(self, trailer: Trailer, candidates: list[Link]) -> Rejection:
        reason = f"more than one thing answers to {listed(trailer.targets)}"
        tracked = [link for link in candidates if link.case.is_tracked and self.project.is_linked(*link)]
        if tracked:
            return Rejection(reason, "use longer names", self._suggestions(tracked), has_unclear_name=True)
        help = "use UIDs, and run `markharness-hooks validate` to find duplicates"
        return Rejection(reason, help, has_unclear_name=True)

    def _why_no_reading(self, trailer: Trailer) -> Rejection:
        first, second = trailer.targets
        if trailer.is_upstream:
            if not self._names.requirements_named(first):
                return self._unknown(first, "requirement", second)
            return self._unknown(second, "case", first)
        for name, other_name in ((first, second), (second, first)):
            if not self._is_known(name):
                return self._unknown(name, "requirement or case", other_name)
        kind = "cases" if self._names.cases_named(first) else "requirements"
        # A test that is gone may have had the name of a requirement as the end of its own.
        return Rejection(f"it names two {kind}, not one of each", _FORM, has_unclear_name=True)

    def _unknown(self, name: str, kind: str, other_name: str | None) -> Rejection:
        self._unknown_count += 1
        help = self._hint(name, other_name) if self._unknown_count <= _MOST_SPELLING_HINTS else _FORM
        is_recognised = other_name is not None and self._is_known(other_name)
        return Rejection(f"no {kind} is called {quoted(name)}", help, (), is_recognised, has_unclear_name=True)

    def _hint(self, name: str, other_name: str | None) -> str:
        partners = []
        if other_name and self._names.requirements_named(other_name):
            partners = [self._names.shortest_name(*link) for link in self._links_of(other_name)]
        elif other_name:
            partners = [link.requirement.id for link in self._links_of(other_name)]
        knowledge = self.project.knowledge
        if knowledge.has_unreadable_file:
            otherwise = "some files cannot be read, and it may be in one of them: run `markharness-hooks validate`"
        elif partners:
            otherwise = f"the linked ones are {listed(partners)}"
        else:
            otherwise = _FORM
        known = knowledge.case_ids() if name.startswith("tc-") else self.project.requirement_ids()
        return did_you_mean(name, partners, "") or did_you_mean(name, known, otherwise)

    def _suggestions(self, links: list[Link], *, by_uid: bool = False) -> list[str]:
        lines = []
        for requirement, case in links[:_MOST_SUGGESTED_LINES]:
            targets = requirement.id, self._names.shortest_name(requirement, case)
            if by_uid:
                targets = requirement.uid or targets[0], case.uid or targets[1]
            line = suggested_line(self.project, requirement, case, targets)
            if line:
                lines.append(line)
        return lines

    def _is_known(self, name: str) -> bool:
        return bool(self._names.requirements_named(name) or self._names.cases_named(name))

    def _links_of(self, name: str) -> list[Link]:
        """Of whatever answers to the name."""
        links = []
        for requirement in self._names.requirements_named(name):
            links += [Link(requirement, case) for case in self._names.cases_of(requirement)]
        for case in self._names.cases_named(name):
            links += [Link(requirement, case) for requirement in self.project.requirements_of(case)]
        return links

    def _pairs_near(self, name: str) -> dict[str, list[Link]]:
        if name not in self._seals_near:
            self._seals_near[name] = _by_seal(self._links_of(name))
        return self._seals_near[name]

    @cached_property
    def _all_pairs_by_seal(self) -> dict[str, list[Link]]:
        pairs = self.project.pairs_of_requirements(self.project.requirements())
        return _by_seal(Link(requirement, case) for requirement, case in pairs)

    @cached_property
    def _changed(self) -> set[str]:
        return set(self._find_changed())


def _by_seal(links: Iterable[Link]) -> dict[str, list[Link]]:
    found = defaultdict(list)
    for link in links:
        if why_unconfirmable(link.requirement, link.case) is None:
            for seal in set(fitting_seals(link.requirement, link.case)):
                found[seal].append(link)
    return found


def _how_to_link(side: Requirement | Case) -> str:
    if side.is_tracked:
        return "mention the requirement in a test first"
    return "link them in `requirement_uids` first"
