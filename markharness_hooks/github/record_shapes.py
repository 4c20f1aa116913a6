"""The fields that the built-in templates read. Whatever they print outside code is a number, an id or a known word."""

import re

from markharness_hooks.analysis.alignment import State
from markharness_hooks.checks import all_rules
from markharness_hooks.github.untrusted import COMMIT, Nullable
from markharness_hooks.model.rules import Severity


def _one_of(*values: str | int) -> frozenset[str | int]:
    return frozenset(values)


_TEXT = Nullable(str)
_LINE = Nullable(int)
_CHANGE = _one_of("added", "modified", "removed")
_REQUIREMENT = {"requirement_id": str}
_CASE = {"case_id": str}
_PAIR = _REQUIREMENT | _CASE
_BAD_TRAILER = {"commit": COMMIT, "line": str, "reason": str}
_PIN = _REQUIREMENT | {
    "source_locator": str,
    "pinned_revision": str,
    "head_revision": _TEXT,
    "rule": _one_of(*all_rules()),
    "severity": _one_of(*Severity, "off"),
    "moved_to": _TEXT,
}
_CASE_OF_PAIR = _CASE | {
    "case_uid": _TEXT,
    "status": _one_of(*State),
    "path": str,
    "feature_id": str,
    "confirmed_by": Nullable({"commit": COMMIT, "author": str, "sealed": bool}),
    "voided_by": Nullable(COMMIT),
    "trailer": _TEXT,
}
_IMPACT = {
    "project": str,
    "head_commit": COMMIT,
    "merge_bases": [COMMIT],
    "commit_count": int,
    "config_changed": bool,
    "counts": {state.value: int for state in State},
    "requirements": [
        _REQUIREMENT
        | {
            "requirement_uid": _TEXT,
            "label": _TEXT,
            "path": str,
            "change": Nullable(_CHANGE),
            "differences": [{"field": str, "before": _TEXT, "after": _TEXT}],
            "source_text": Nullable({"path": _TEXT, "line": _LINE, "whole_file_reason": _TEXT}),
            "cases": [_CASE_OF_PAIR],
        }
    ],
    "affected_cases": [_CASE],
    "changed_cases": [
        _CASE | {"path": str, "change": _CHANGE, "differences": [{"change": _CHANGE, "kind": str, "text": str}]}
    ],
    "changed_features": [{"feature_id": str, "change": _CHANGE}],
    "cases_without_requirement": [_CASE],
    "added_links": [_PAIR],
    "removed_links": [_PAIR],
    "removed_cases": [_CASE | {"requirement_ids": [str]}],
    "removed_requirements": [_REQUIREMENT | {"case_ids": [str]}],
    "requirements_without_case": [_REQUIREMENT],
    "requirements_that_lost_last_case": [_REQUIREMENT],
    "renames": [{"kind": re.compile("[a-z]{1,20}"), "from_id": str, "to_id": str, "from_path": str, "to_path": str}],
    "formatting_only": [_REQUIREMENT],
    "sources_without_change": [str],
    "dangling_links": [str],
    "removed_projects": [str],
    "stale_pins": [_PIN | {"head_revision": str}],
    "missing_sources": [_PIN | {"rule": _one_of("missing-source")}],
    "rejected_trailers": [_BAD_TRAILER],
    "uncounted_trailers": [_BAD_TRAILER],
    "void_trailers": [_PAIR | {"commit": COMMIT, "voided_by": COMMIT}],
    "other_confirmations": [_PAIR | {"commit": COMMIT}],
    "unreadable_files": [{"commit": COMMIT, "path": str}],
}

VERIFICATION = {
    "record_kind": _one_of("verification"),
    "schema_version": _one_of(1),
    "verdict": _one_of("PASS", "FAIL"),
    "head_commit": Nullable(COMMIT),
    "uncommitted_changes": Nullable(bool),
    "checks": [{"name": str, "result": _one_of("PASS", "FAIL", "SKIP"), "detail": str}],
    "acceptance_criteria": [{"criterion": str, "met": Nullable(bool), "evidence": str}],
    "critical_issues": [str],
    "suggestions": [str],
    "e2e": {"ran": bool, "reason": str},
}

ACTION_REPORT = {
    "record_kind": _one_of("action_report"),
    "schema_version": _one_of(1),
    "head_commit": COMMIT,
    "pull_request": int,
    "touched": bool,
    "findings": [
        {
            "rule": _one_of(*all_rules()),
            "severity": _one_of(*Severity),
            "message": str,
            "help": _TEXT,
            "path": _TEXT,
            "line": _LINE,
        }
    ],
    "unchecked": Nullable({"message": str, "help": str}),
    "impacts": [_IMPACT],
    "anchors": [{"key": re.compile("[0-9a-f]{16}"), "path": str, "side": _one_of("LEFT", "RIGHT"), "line": int}],
    "verification": Nullable(VERIFICATION | {"is_current": bool}),
    "verification_error": _TEXT,
}
