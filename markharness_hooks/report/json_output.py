"""JSON as every command prints it, and the JSON of findings."""

import json
import re

from markharness_hooks.model.findings import Finding
from markharness_hooks.model.payloads.findings import FindingEntry, FindingsReport, VerdictFields
from markharness_hooks.model.verdict import Verdict

# JSON allows these raw, but a terminal would act on them, and UTF-8 cannot hold a lone surrogate.
_STILL_TO_ESCAPE = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_INDENTED_NATIVELY_FROM = 200_000


def render_json(value: object, *, indent: int | None = 2) -> str:
    text = _dumped(value, None)
    may_hold_half_a_surrogate_pair = "\\ud" in text  # msgspec refuses those.
    if indent and len(text) > _INDENTED_NATIVELY_FROM and not may_hold_half_a_surrogate_pair:
        # `json` indents in pure Python, which takes longer than making a large report.
        import msgspec

        text = msgspec.json.format(text, indent=indent)
    elif indent:
        text = _dumped(value, indent)
    return text + "\n"


def _dumped(value: object, indent: int | None) -> str:
    text = json.dumps(value, indent=indent, ensure_ascii=False, check_circular=False)
    if not text.isascii() or "\x7f" in text:
        text = _STILL_TO_ESCAPE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
    return text


def findings_record(verdict: Verdict) -> FindingsReport:
    return {"schema_version": 1, "record_kind": "findings", **verdict_fields(verdict)}


def verdict_fields(verdict: Verdict) -> VerdictFields:
    record: VerdictFields = {"findings": [_finding(finding) for finding in verdict.findings]}
    span = verdict.range
    if span:
        record["range"] = {
            "base_commit": span.base,
            "head_commit": span.head,
            "merge_bases": list(span.merge_bases),
        }
    if verdict.obstacle:
        record["unchecked"] = {"message": verdict.obstacle.message, "help": verdict.obstacle.help}
    return record


def _finding(finding: Finding) -> FindingEntry:
    place = finding.place
    return {
        "rule": finding.rule,
        "severity": finding.severity.value,
        "message": finding.full_message,
        "help": finding.full_help,
        "path": place.path,
        "line": place.line,
        "column": place.column,
        "commit": place.commit,
    }
