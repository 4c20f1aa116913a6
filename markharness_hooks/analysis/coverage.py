"""The Release Coverage report as plain values: its JSON, and what every other format is rendered from."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from markharness_hooks.analysis.impact import PRODUCER, Record
from markharness_hooks.formats.knowledge.entities import Case, Entity
from markharness_hooks.project.bindings import Binding, bindings_of, reference_status, scope_of
from markharness_hooks.project.snapshot import Snapshot

# Goes up when the same commit can get another report.
RULE_VERSION = 1

# A feature that contributes to a requirement, with its cases for that requirement.
_Contribution = tuple[Entity, list[Case]]


class Selection(NamedTuple):
    """What to report on. None stands for everything."""

    requirements: Sequence[Entity] | None = None
    feature_ids: Sequence[str] | None = None
    axis: str | None = None

    def holds(self, case: Case) -> bool:
        return self._holds(case.feature, case.axes if self.axis else ())

    def narrowed(self, contributions: list[_Contribution]) -> list[_Contribution]:
        kept = ((feature, [case for case in cases if self.holds(case)], cases) for feature, cases in contributions)
        # A feature whose cases are merely out of view must not look like a gap.
        return [
            (feature, cases)
            for feature, cases, everything in kept
            if cases or (not everything and self._holds(feature, feature.fields.get("axis", ())))
        ]

    def wants_bare(self, requirement: Entity) -> bool:
        """Whether a requirement that no feature contributes to is in view."""
        return self.feature_ids is None and self.axis in (None, *requirement.fields["axis"])

    def _holds(self, feature: Entity, axes: Sequence[str]) -> bool:
        return (self.feature_ids is None or feature.id in self.feature_ids) and self.axis in (None, *axes)


def gaps_of(project: Snapshot) -> list[Record]:
    """Each has `kind` and `requirement_id`, and `feature_id` if the kind is `feature_has_no_case`."""
    contributions = _contributions(project)
    return [gap for each in project.requirements() for gap in _gaps(each, contributions.get(each.uid, []))]


def coverage_report(project: Snapshot, commit: str, selection: Selection, release_id: str | None) -> Record:
    bindings = bindings_of(project)
    scope = None if release_id is None else scope_of(project, release_id)
    chosen = None if scope is None else set(scope)
    contributions = _contributions(project)

    def case_records(cases: Iterator[Case]) -> list[Record]:
        return [_case(project, case, bindings, chosen) for case in sorted(cases, key=lambda case: case.id)]

    requirements: list[Record] = []
    gaps: list[Record] = []
    everything = project.requirements()
    for requirement in selection.requirements or everything:
        whole = contributions.get(requirement.uid, [])
        shown = selection.narrowed(whole)
        if not (shown or selection.requirements or (not whole and selection.wants_bare(requirement))):
            continue
        gaps += _gaps(requirement, shown) if shown or not whole else ()
        if requirement.uid:
            requirements.append(
                {
                    "requirement_id": requirement.id,
                    "requirement_uid": requirement.uid,
                    "source": requirement.fields["source"],
                    "feature_ids": [feature.id for feature, _ in shown],
                    "cases": case_records(case for _, cases in shown for case in cases),
                    "label": project.title_of(requirement),
                }
            )
    report: Record = {
        "schema_version": 1,
        "record_kind": "release_coverage",
        "rule_version": RULE_VERSION,
        "at_commit": commit,
        "requirements": requirements,
        "gaps": gaps,
    }
    if scope is not None:
        report["release"] = {"release_id": release_id} | _split(project, scope, requirements)
    elif release_id is not None:
        report["unrecorded_release"] = release_id
    known = {requirement.uid for requirement in everything}
    loose = () if selection.requirements else project.cases()
    return report | {
        "producer": PRODUCER,
        "project": project.root or ".",
        "narrowed_to": {
            "requirement_ids": [each.id for each in selection.requirements or ()] or None,
            "feature_ids": selection.feature_ids,
            "axis": selection.axis,
        },
        "cases_without_requirement": case_records(
            case for case in loose if known.isdisjoint(case.requirement_uids) and selection.holds(case)
        ),
    }


def binding_fields(project: Snapshot, binding: Binding | None) -> Record:
    if binding is None:
        return {}
    if binding.reference is None:
        return {"binding_mode": binding.mode}
    status = reference_status(project, binding.reference)
    return {"binding_mode": binding.mode, "binding_reference": binding.reference, "reference_status": status}


def _contributions(project: Snapshot) -> dict[str | None, list[_Contribution]]:
    """By requirement UID, each list sorted by feature id."""
    found = defaultdict(list)
    units = [(unit.feature, unit) for unit in project.feature_units.units() if unit.feature]
    for feature, unit in sorted(units, key=lambda pair: pair[0].id):
        for uid, cases in unit.cases_by_link.items():
            found[uid].append((feature, cases))
    return found


def _gaps(requirement: Entity, contributions: list[_Contribution]) -> list[Record]:
    if not contributions:
        return [{"kind": "requirement_has_no_feature", "requirement_id": requirement.id}]
    return [
        {"kind": "feature_has_no_case", "requirement_id": requirement.id, "feature_id": feature.id}
        for feature, cases in contributions
        if not cases
    ]


def _case(project: Snapshot, case: Case, bindings: Mapping[str, Binding], chosen: set[str] | None) -> Record:
    uid = case.uid
    record: Record = {"case_id": case.id, "case_uid": uid, "feature_id": case.feature.id}
    record |= binding_fields(project, bindings.get(uid or ""))
    if chosen is not None:
        record["selected"] = uid in chosen
    return record | {"label": case.label}


def _split(project: Snapshot, scope: list[str], requirements: list[Record]) -> Record:
    existing = set(project.feature_units.values("case_uid"))
    listed = {case["case_uid"] for each in requirements for case in each["cases"] if case["case_uid"]}
    return {
        "selected_case_uids": [uid for uid in scope if uid in existing],
        "unselected_case_uids": sorted(listed.difference(scope)),
        "absent_case_uids": [uid for uid in scope if uid not in existing],
    }
