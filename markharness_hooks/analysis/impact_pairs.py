"""The heart of the Change Impact report: each requirement with its pairs, and what is needed to judge them."""

import hashlib
from collections import defaultdict

from markharness_hooks import limits
from markharness_hooks.analysis.alignment import Pair, Side, State
from markharness_hooks.analysis.assessment import Assessment
from markharness_hooks.analysis.confirmations import Confirmation
from markharness_hooks.analysis.leftovers import Leftover
from markharness_hooks.analysis.review_aids import review_aids
from markharness_hooks.analysis.wording import ignorable_fields, requirement_differences, unchanged_wording
from markharness_hooks.model.cases import Case
from markharness_hooks.model.payloads.common import CaseName, RequirementName
from markharness_hooks.model.payloads.impact import ChangeKind, ConfirmedBy, ImpactPair, ImpactRequirement, ShownText
from markharness_hooks.model.requirements import Requirement
from markharness_hooks.project.snapshot import Snapshot

_ULID_DIGITS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"


def requirement_entries(assessment: Assessment, brief: bool, with_aids: bool) -> list[ImpactRequirement]:
    """`brief` leaves out features and case UIDs. The aids are trailers, unchanged texts and leftovers."""
    alignment = assessment.alignment
    project = alignment.project
    requirements = [*alignment.changed_requirements, *(pair.requirement for pair in alignment.pairs)]
    if not brief:
        changed_features = [each.feature for each in assessment.structure.changed_features if each.change.after]
        requirements += project.knowledge.requirements_of_features(changed_features)
    requirements = sorted({each.address: each for each in requirements}.values(), key=lambda each: each.id)
    features = {} if brief else project.features_of(requirements)

    pairs: dict[str, list[ImpactPair]] = defaultdict(list)
    aids = review_aids(alignment)
    for pair in alignment.pairs:
        entry = _pair(pair, with_uid=not brief)
        if with_aids and pair.state is not State.CONFIRMED:
            _add_leftovers(entry, aids.leftovers(pair))
            if not (brief and pair.is_minor):
                entry["trailer"] = aids.trailer(pair)
                entry["text"] = _shown(pair.case.shown_lines)
        if pair.case.identity is None:
            entry["suggested_uid"] = _unused_uid(assessment, pair.case.path)
        pairs[pair.requirement.address].append(entry)

    refined_by = {each.requirement.address: each.refined_by for each in assessment.structure.refinements}
    followed_by_tests = {address for address, _ in alignment.renumbered_links}
    entries = []
    for requirement in requirements:
        change = alignment.requirement_change(requirement)
        cases = sorted(pairs[requirement.address], key=lambda case: "leftovers" not in case)
        feature_ids = [feature.id for feature in features.get(requirement.address, ())]
        entries.append(_requirement(project, requirement, change, feature_ids, cases))
        if requirement.address in followed_by_tests:
            entries[-1]["tests_followed_text"] = True
        if requirement.address in refined_by:
            entries[-1]["refined_by"] = refined_by[requirement.address]
        if requirement.identity is None:
            entries[-1]["suggested_uid"] = _unused_uid(assessment, requirement.path)
    return entries


def requirement_name(requirement: Requirement) -> RequirementName:
    return {"requirement_id": requirement.id, "requirement_uid": requirement.uid}


def case_name(case: Case) -> CaseName:
    return {"case_id": case.id, "case_uid": case.uid}


def change_kind(change: Side[Requirement] | Side[Case]) -> ChangeKind:
    return "added" if change.is_new else "modified"


def confirmed_by(confirmation: Confirmation) -> ConfirmedBy:
    return {
        "commit": confirmation.commit.id,
        "author": confirmation.commit.author,
        "sealed": confirmation.trailer.seal is not None,
        "reviewer": confirmation.trailer.reviewer,
    }


def _requirement(
    project: Snapshot,
    requirement: Requirement,
    change: Side[Requirement] | None,
    feature_ids: list[str],
    cases: list[ImpactPair],
) -> ImpactRequirement:
    entry: ImpactRequirement = {
        "requirement_id": requirement.id,
        "requirement_uid": requirement.uid,
        "source": requirement.source,
        "spec_changed": change is not None,
        "feature_ids": feature_ids,
        "cases": cases,
        "label": requirement.title,
        "path": requirement.path,
        "change": change_kind(change) if change else None,
        "differences": requirement_differences(project, requirement, change) if change else [],
        "source_text": None,
        "tracked": requirement.is_tracked,
    }
    source = requirement.source_place
    if source:
        entry["source_text"] = {"path": source.path, "line": source.line, "whole_file_reason": source.whole_file_reason}
    if requirement.known_as:
        entry["known_as"] = requirement.known_as
    if change and change.text_from:
        entry["text_from"] = change.text_from.id
    if any("text" in case for case in cases):
        entry["text"] = _shown(list(unchanged_wording(project, requirement, change)))
        fields = ignorable_fields(requirement, change) if change else []
        if fields:
            entry["ignorable_fields"] = fields
    return entry


def _pair(pair: Pair, with_uid: bool) -> ImpactPair:
    case = pair.case
    entry: ImpactPair = {
        "case_id": case.id,
        "case_uid": case.uid if with_uid else None,
        "case_changed": pair.case_change is not None,
        "status": pair.state.value,
        "label": case.title,
        "path": case.path,
        "feature_id": case.feature_id or "",
        "confirmed_by": None,
        "voided_by": None,
        "trailer": None,
        "tracked": case.is_tracked,
    }
    if pair.confirmed_by:
        entry["confirmed_by"] = confirmed_by(pair.confirmed_by)
    elif pair.last_void and pair.last_void.voided_by:
        entry["voided_by"] = pair.last_void.voided_by.id
    if case.line:
        entry["line"] = case.line
    if case.whole_file_reason:
        entry["whole_file_reason"] = case.whole_file_reason
    if pair.is_minor:
        entry["advisory"] = True
    return entry


def _add_leftovers(entry: ImpactPair, leftovers: list[Leftover]) -> None:
    if leftovers:
        entry["leftovers"] = [
            {"value": each.value, "side": each.side, "text": each.text, "path": each.path, "line": each.line}
            for each in leftovers
        ]


def _unused_uid(assessment: Assessment, path: str) -> str:
    """For someone with only a browser. It has a ULID's form, but no clock in it, so that every run gives the same."""
    digest = hashlib.sha256(ascii([*assessment.range.merge_bases, path]).encode()).digest()
    return "01" + "".join(_ULID_DIGITS[byte % len(_ULID_DIGITS)] for byte in digest[:24])


def _shown(lines: list[str]) -> ShownText:
    if len("\n".join(lines)) <= limits.SHOWN_TEXT_CHARACTERS:
        return {"lines": lines, "cut": False}
    kept: list[str] = []
    room = limits.SHOWN_TEXT_CHARACTERS
    for line in lines:
        if room > 0:
            kept.append(line[:room])
        room -= len(line) + 1
    return {"lines": kept, "cut": True}
