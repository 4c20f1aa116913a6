"""Every rule id, by check, with its default severity. `rules.md` explains each."""

from enum import StrEnum


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"


def is_above_note(severity: str | None) -> bool:
    return severity in (Severity.ERROR, Severity.WARNING)


_ERROR, _WARNING, _NOTE = Severity

RULES_BY_CHECK: dict[str, dict[str, Severity]] = {
    "validate": {
        "yaml-syntax": _ERROR,
        "file-encoding": _ERROR,
        "conflict-marker": _ERROR,
        "duplicate-key": _ERROR,
        "unsupported-yaml": _ERROR,
        "limit-exceeded": _ERROR,
        "unknown-key": _ERROR,
        "missing-field": _ERROR,
        "invalid-value": _ERROR,
        "source-mismatch": _ERROR,
        "unknown-axis": _ERROR,
        "unknown-feature": _ERROR,
        "unknown-procedure": _ERROR,
        "dangling-link": _ERROR,
        "duplicate-id": _ERROR,
        "duplicate-uid": _ERROR,
        "duplicate-case-id": _ERROR,
        "wrong-parent": _ERROR,
        "misnamed-file": _ERROR,
        "orphaned-file": _ERROR,
        "legacy-layout": _ERROR,
        "interrupted-write": _ERROR,
        "uid-required": _ERROR,
        "missing-uid": _WARNING,
        "skipped-link": _WARNING,
        "unknown-case": _WARNING,
        "identity-mismatch": _WARNING,
        "broken-identity-history": _WARNING,
        "upstream-incompatible": _WARNING,
    },
    "pins": {
        "stale-pin": _ERROR,
        "missing-source": _ERROR,
        "unverifiable-pin": _WARNING,
        "unknown-source-key": _WARNING,
        "pin-behind": _NOTE,
    },
    "trailers": {
        "rejected-trailer": _ERROR,
        "uncounted-trailer": _WARNING,
        "void-trailer": _WARNING,
        "trailer-sealed": _NOTE,
        "touched-pairs": _NOTE,
    },
    "alignment": {
        "unconfirmed-pair": _ERROR,
        "new-case": _WARNING,
        "followed-up-pair": _WARNING,
        "removed-link": _WARNING,
        "removed-case": _WARNING,
        "removed-project": _WARNING,
        "untested-requirement": _WARNING,
        "unreadable-history": _WARNING,
        "new-pairs": _NOTE,
        "added-link": _NOTE,
        "config-changed": _NOTE,
        "nothing-compared": _NOTE,
    },
}

RULES: dict[str, Severity] = {rule: severity for rules in RULES_BY_CHECK.values() for rule, severity in rules.items()}
