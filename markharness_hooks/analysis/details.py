"""One requirement or one test case in full, as plain values."""

from markharness_hooks.analysis.coverage import binding_fields
from markharness_hooks.analysis.impact import Record
from markharness_hooks.formats.knowledge.entities import YamlCase
from markharness_hooks.model.cases import Case
from markharness_hooks.model.requirements import Requirement
from markharness_hooks.project.bindings import binding_of, bindings_of
from markharness_hooks.project.snapshot import Snapshot
from markharness_hooks.project.yaml_requirement import YamlRequirement


def requirement_details(project: Snapshot, requirement: Requirement) -> Record:
    assert isinstance(requirement, YamlRequirement)
    fields, bindings = requirement.fields, bindings_of(project)
    return {
        "schema_version": 1,
        "record_kind": "requirement_details",
        **_requirement(requirement),
        "source": fields["source"],
        "path": requirement.path,
        "axis": fields["axis"],
        "description": fields.get("description"),
        "related_issues": fields.get("related_issues", []),
        "source_text": _source_text(project, requirement) if requirement.is_external else None,
        "features": [
            {"feature_id": each.id, "feature_uid": each.uid, "label": each.fields.get("label", each.id)}
            for each in project.features_of([requirement]).get(requirement.address, [])
        ],
        "cases": [
            _case(case) | binding_fields(project, bindings.get(case.uid or ""))
            for case in project.cases_of(requirement)
        ],
    }


def case_details(project: Snapshot, case: Case) -> Record:
    assert isinstance(case, YamlCase)
    requirements = project.requirements_of(case)
    found = {requirement.uid for requirement in requirements}
    return {
        "schema_version": 1,
        "record_kind": "case_details",
        **_case(case),
        "case_revision": case.digest,
        "behavior_id": case.behavior.id,
        "scenario_id": case.scenario.id,
        "path": case.path,
        "axis": case.axes,
        "description": case.scenario.fields.get("description"),
        "implementation_note": case.scenario.fields.get("implementation_note"),
        "phases": case.phases,
        "requirements": [_requirement(each) for each in requirements],
        "dangling_requirement_uids": [uid for uid in case.requirement_uids if uid not in found],
        **binding_fields(project, binding_of(project, case.uid) if case.uid else None),
    }


def _requirement(requirement: Requirement) -> Record:
    return {
        "requirement_id": requirement.id,
        "requirement_uid": requirement.uid,
        "label": requirement.title,
    }


def _case(case: Case) -> Record:
    return {"case_id": case.id, "case_uid": case.uid, "label": case.title, "feature_id": case.feature_id}


def _source_text(project: Snapshot, requirement: YamlRequirement) -> Record:
    source = requirement.source_text
    node = project.library.sources.node(source.oid, source.node) if source.oid and source.node else None
    return {
        "source_locator": requirement.fields["source_locator"],
        "source_key": requirement.fields.get("source_key"),
        "pinned_revision": requirement.fields["source_revision"],
        "current_revision": source.oid,
        "line": source.node and source.node.line,
        "whole_file_reason": source.whole_file_reason,
        "fields": [{"name": name, "text": text} for name, text in (node.fields if node else ())],
    }
