"""The whole graph of a project as plain values. It depends on the files alone, not on the commit that holds them."""

from markharness_hooks.analysis.coverage import gaps_of
from markharness_hooks.analysis.impact import PRODUCER, Record
from markharness_hooks.analysis.pins import Pin, pins_of
from markharness_hooks.formats.knowledge.entities import Entity, YamlCase
from markharness_hooks.model.cases import Case
from markharness_hooks.model.requirements import Requirement
from markharness_hooks.project.bindings import bindings_of
from markharness_hooks.project.snapshot import Snapshot
from markharness_hooks.project.sources import source_key
from markharness_hooks.text import collapsed, shortened

RECORD_KIND = "inventory"
_LONGEST_SUMMARY = 200
# Where the wording is: in a native requirement, and in the nodes of StrictDoc's usual grammars.
_WORDING_FIELDS = ("description", "STATEMENT", "DESCRIPTION", "CONTENT")


def inventory_of(project: Snapshot) -> Record:
    requirements, cases = project.requirements(), project.cases()
    by_uid = {requirement.uid: requirement for requirement in requirements}
    links = {(requirement.id, case.id) for requirement, case in project.pairs_of_cases(cases)}
    case_ids = {case.uid: case.id for case in cases}
    # In the order of their source files, so that each document is parsed once.
    summaries = {
        each.id: summary_of(each)
        for each in sorted(requirements, key=lambda each: each.source_place.oid or "" if each.source_place else "")
    }
    return {
        "schema_version": 1,
        "record_kind": RECORD_KIND,
        "producer": PRODUCER,
        "project": project.root or ".",
        "requirements": [_requirement(each, summaries[each.id]) for each in requirements],
        "features": [_feature(feature, by_uid) for feature in project.knowledge.features()],
        "cases": list(map(_case, cases)),
        "links": [{"requirement_id": requirement_id, "case_id": case_id} for requirement_id, case_id in sorted(links)],
        "bindings": [{"case_id": case_ids.get(uid), **each._asdict()} for uid, each in bindings_of(project).items()],
        "pins": list(map(_pin, pins_of(project))),
        "gaps": gaps_of(project),
    }


def summary_of(requirement: Requirement) -> str | None:
    """The start of its wording, on one line."""
    wording = requirement.wording
    texts = (collapsed(wording.get(name, "")) for name in _WORDING_FIELDS)
    return next((shortened(text, _LONGEST_SUMMARY) for text in texts if text), None)


def _requirement(requirement: Requirement, summary: str | None) -> Record:
    return {
        "requirement_id": requirement.id,
        "requirement_uid": requirement.uid,
        "source": requirement.source,
        "label": requirement.title,
        "summary": summary,
        "axes": sorted(set(requirement.axes)),
        "path": requirement.path,
    }


def _feature(feature: Entity, requirements: dict[str | None, Requirement]) -> Record:
    linked = {requirements[uid].id for uid in feature.fields["requirement_uids"] if uid in requirements}
    return {
        "feature_id": feature.id,
        "feature_uid": feature.uid,
        "label": feature.fields.get("label", feature.id),
        "axes": sorted(set(feature.fields.get("axis", ()))),
        "requirement_ids": sorted(linked),
        "path": feature.path,
    }


def _case(case: Case) -> Record:
    return {
        "case_id": case.id,
        "case_uid": case.uid,
        "case_revision": case.digest,
        "label": case.title,
        "feature_id": case.feature_id,
        "behavior_id": case.behavior.id if isinstance(case, YamlCase) else None,
        "axes": case.axes,
        "path": case.path,
    }


def _pin(pin: Pin) -> Record:
    # Not the rule: whether the pinned text itself moved depends on which blobs a clone has.
    return {
        "requirement_id": pin.requirement.id,
        "source_locator": pin.requirement.fields["source_locator"],
        "source_key": source_key(pin.requirement.record),
        "pinned_revision": pin.revision,
        "head_revision": pin.source.oid,
    }
