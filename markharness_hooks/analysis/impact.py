"""The Change Impact report as plain values: its JSON, and what every other format is rendered from."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any

from markharness_hooks.analysis.alignment import Alignment, Pair, Side, State
from markharness_hooks.analysis.assessment import Assessment
from markharness_hooks.analysis.confirmations import Confirmation
from markharness_hooks.analysis.pins import Pin, PinState, pins_of
from markharness_hooks.analysis.seals import suggested_line
from markharness_hooks.analysis.structure import Structure
from markharness_hooks.analysis.wording import requirement_differences, step_differences
from markharness_hooks.model.cases import Case
from markharness_hooks.model.changes import Link
from markharness_hooks.model.history import WORKTREE
from markharness_hooks.model.requirements import Requirement
from markharness_hooks.project.snapshot import Snapshot
from markharness_hooks.text import shortened

PRODUCER = "markharness-hooks"
# Goes up when the same commits can get another verdict.
RULE_VERSION = 2
MOST_TRAILERS_IN_BRIEF = 200

Record = dict[str, Any]


def impact_report(assessment: Assessment, *, brief: bool = False) -> Record:
    """`brief` leaves out the cross-references that only programs read, and more trailers than anyone would paste."""
    span, alignment, structure, ledger = assessment.range, assessment.alignment, assessment.structure, assessment.ledger
    project = alignment.project
    pins = pins_of(project)
    states = Counter(pair.state for pair in alignment.pairs)
    suggests = not brief or len(alignment.pairs) - states[State.CONFIRMED] <= MOST_TRAILERS_IN_BRIEF
    paired = {pair.key for pair in alignment.pairs}
    return {
        "schema_version": 1,
        "record_kind": "change_impact_worktree" if span.ends_uncommitted else "change_impact",
        "rule_version": RULE_VERSION,
        "base_commit": span.base,
        "head_commit": WORKTREE if span.ends_uncommitted else span.head,
        "requirements": _requirements(alignment, structure, brief=brief, suggests=suggests),
        "stale_pins": [_pin(pin, project) for pin in pins if pin.is_stale],
        "rejected_trailers": [
            {"commit": commit.id, "line": shortened(trailer.text, 300), "reason": no.reason, "help": no.help}
            for commit, trailer, no in ledger.rejected
        ],
        "producer": PRODUCER,
        "project": project.root or ".",
        "merge_base": span.merge_bases[0] if span.merge_bases else None,
        "merge_bases": list(span.merge_bases),
        "commit_count": len(span.commits),
        "config_changed": assessment.config_changed,
        "counts": {state.value: states[state] for state in State},
        **({} if brief else {"affected_cases": _affected_cases(alignment)}),
        "changed_cases": [
            _case(case) | {"path": case.path, "change": _kind(change), "differences": step_differences(case, change)}
            for case in alignment.changed_cases
            if (change := alignment.case_change(case))
        ],
        **_structure(structure),
        "dangling_links": sorted(project.knowledge.dangling_links()),
        "removed_projects": [root or "." for root in assessment.removed_projects],
        "missing_sources": [_pin(pin, project) for pin in pins if pin.state is PinState.MISSING_SOURCE],
        "void_trailers": [_trailer(each) for each in ledger.confirmations if each.voided_by],
        "other_confirmations": [
            _trailer(each) for each in ledger.confirmations if not each.voided_by and paired.isdisjoint(each.pair_keys)
        ],
        "uncounted_trailers": [
            {"commit": commit.id, "line": shortened(line.text, 300), "reason": line.reason, "help": line.help}
            for commit, line in ledger.uncounted
        ],
        "unreadable_files": [file._asdict() for file in assessment.unreadable],
    }


def open_pair_count(report: Mapping[str, Any]) -> int:
    counts: Mapping[str, int] = report["counts"]
    return counts[State.UNCONFIRMED] + counts[State.FOLLOWED_UP]


def has_findings(report: Mapping[str, Any]) -> bool:
    """Whether a pair is not confirmed, or `pins` has an error."""
    pins = (*report["stale_pins"], *report["missing_sources"])
    return open_pair_count(report) > 0 or any(pin["severity"] == "error" for pin in pins)


def _affected_cases(alignment: Alignment) -> list[Record]:
    cases = {case.id: case for case in (*(pair.case for pair in alignment.pairs), *alignment.changed_cases)}
    return [_case(cases[case_id]) for case_id in sorted(cases)]


def _requirements(alignment: Alignment, structure: Structure, *, brief: bool, suggests: bool) -> list[Record]:
    project = alignment.project
    paired = (pair.requirement for pair in alignment.pairs)
    changed_features = [each.feature for each in structure.changed_features if each.change.after]
    linked = () if brief else project.knowledge.requirements_of_features(changed_features)
    listed = {r.address: r for r in (*alignment.changed_requirements, *paired, *linked)}.values()
    features = {} if brief else project.features_of(listed)
    pairs = defaultdict(list)
    for pair in alignment.pairs:
        names = {"case_id": pair.case.id} if brief else _case(pair.case)
        pairs[pair.requirement.address].append(names | _pair(pair, project, suggests))
    records = []
    for requirement in sorted(listed, key=lambda requirement: requirement.id):
        change = alignment.requirement_change(requirement)
        source = requirement.source_place
        records.append(
            _requirement(requirement)
            | {
                "source": requirement.source,
                "spec_changed": change is not None,
                **({} if brief else {"feature_ids": [each.id for each in features.get(requirement.address, ())]}),
                "cases": pairs[requirement.address],
                "label": requirement.title,
                "path": requirement.path,
                "change": change and _kind(change),
                "differences": requirement_differences(project, requirement, change) if change else [],
                "source_text": source
                and {
                    "path": source.path,
                    "line": source.line,
                    "whole_file_reason": source.whole_file_reason,
                },
            }
        )
    return records


def _pair(pair: Pair, project: Snapshot, suggests: bool) -> Record:
    case, confirmation = pair.case, pair.confirmed_by
    void = None if confirmation else pair.last_void
    return {
        "case_changed": pair.case_change is not None,
        "status": pair.state.value,
        "label": case.title,
        "path": case.path,
        "feature_id": case.feature_id,
        "confirmed_by": confirmation and _signature(confirmation),
        "voided_by": void.voided_by.id if void and void.voided_by else None,
        "trailer": suggested_line(project, pair.requirement, case) if suggests and not confirmation else None,
    }


def _structure(structure: Structure) -> Record:
    return {
        "changed_features": [
            {"feature_id": feature.id, "feature_uid": feature.uid, "path": feature.path}
            | {"change": "removed" if not change.after else "modified" if change.before else "added"}
            for feature, change in structure.changed_features
        ],
        "cases_without_requirement": [_case(case) for case in structure.cases_without_requirement],
        "added_links": [_link(link) for link in structure.added_links],
        "removed_links": [_link(link) for link in structure.removed_links],
        "removed_cases": [
            _case(case) | {"path": case.path, "requirement_ids": [requirement.id for requirement in requirements]}
            for case, requirements in structure.removed_cases
        ],
        "removed_requirements": [
            _requirement(requirement) | {"path": requirement.path, "case_ids": [case.id for case in cases]}
            for requirement, cases in structure.removed_requirements
        ],
        "requirements_without_case": [_requirement(each) for each in structure.requirements_without_case],
        "requirements_that_lost_last_case": [_requirement(each) for each in structure.lost_last_case],
        "renames": [rename._asdict() for rename in structure.renames],
        "formatting_only": [_requirement(each) for each in structure.formatting_only],
        "sources_without_change": structure.sources_without_change,
    }


def _pin(pin: Pin, project: Snapshot) -> Record:
    severity = project.severity_of(pin.state)
    return {
        "requirement_id": pin.requirement.id,
        "source_locator": pin.requirement.fields["source_locator"],
        "pinned_revision": pin.revision,
        "head_revision": pin.source.oid,
        "rule": pin.state.value,
        "severity": severity.value if severity else "off",
        "path": pin.requirement.path,
        "moved_to": pin.moved_to and pin.moved_to.path,
    }


def _signature(confirmation: Confirmation) -> Record:
    commit = confirmation.commit
    return {"commit": commit.id, "author": commit.author, "sealed": confirmation.trailer.seal is not None}


def _trailer(confirmation: Confirmation) -> Record:
    record = {"requirement_id": confirmation.review.requirement_id, "case_id": confirmation.review.case_id}
    record |= _signature(confirmation) | {"line": confirmation.trailer.text}
    if confirmation.voided_by:
        return record | {"voided_by": confirmation.voided_by.id, "reason": confirmation.void_reason}
    return record


def _kind(change: Side[Any]) -> str:
    return "added" if change.is_new else "modified"


def _requirement(requirement: Requirement) -> Record:
    return {"requirement_id": requirement.id, "requirement_uid": requirement.uid}


def _case(case: Case) -> Record:
    return {"case_id": case.id, "case_uid": case.uid}


def _link(link: Link) -> Record:
    return _requirement(link.requirement) | _case(link.case)
