"""The JSON of `knowledge reconcile`: the Rust tool's fields, and a few more."""

from typing import Any

from markharness_hooks.authoring.elements import Element
from markharness_hooks.authoring.intent.diagnostics import WHOLE_DOCUMENT, Diagnostic, IntentRefused
from markharness_hooks.authoring.intent.reconcile import Reconciled
from markharness_hooks.authoring.saving import StalePlan
from markharness_hooks.formats.knowledge.paths import to_root
from markharness_hooks.model.errors import Refused
from markharness_hooks.model.findings import Finding


def reconciled_record(result: Reconciled, root: str, *, is_written: bool) -> dict[str, Any]:
    def item(element: Element, previous_path: str | None = None) -> dict[str, Any]:
        uid = element.uid if is_written or element.stored else None
        moved = {"previous_path": to_root(root, previous_path)} if previous_path else {}
        return {"kind": element.kind, "uid": uid, "id": element.id, "path": to_root(root, element.path), **moved}

    return {
        "schema_version": 1,
        "outcome": "intent_reconciled",
        "ok": True,
        **{
            action: [item(each.element, each.previous_path) for each in result.saved if each.action == action]
            for action in ("created", "updated")
        },
        "unchanged": list(map(item, result.unchanged)),
    }


def refused_record(refusal: Refused) -> dict[str, Any]:
    if isinstance(refusal, IntentRefused):
        diagnostics = refusal.diagnostics
    else:
        code = "stale_plan" if isinstance(refusal, StalePlan) else "write_refused"
        findings = [finding._replace(rule="invariant_violation") for finding in refusal.findings]
        diagnostics = [
            Diagnostic(WHOLE_DOCUMENT, each) for each in findings or [Finding(code, refusal.message, refusal.help)]
        ]
    return {
        "schema_version": 1,
        "outcome": "intent_refused",
        "ok": False,
        "diagnostics": [
            {"code": finding.rule, "location": location, "message": finding.message, "help": finding.help}
            | dict(zip(("path", "line", "column"), finding.place, strict=False))
            for location, finding in diagnostics
        ],
    }
