"""The one record that every check yields and every format renders."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from markharness_hooks.model.errors import CannotCheck
from markharness_hooks.rules import RULES, Severity
from markharness_hooks.text import counted

if TYPE_CHECKING:
    from markharness_hooks.git.ranges import Range

_MILDNESS = {severity: rank for rank, severity in enumerate(Severity)}


class Place(NamedTuple):
    """`path` is from the Git top level. With `commit` and no path, `line` is a line of its message."""

    path: str | None = None
    line: int | None = None
    column: int | None = None
    commit: str | None = None
    excerpt: str | None = None
    width: int = 1


NOWHERE = Place()


class Finding(NamedTuple):
    rule: str
    message: str
    help: str | None
    place: Place = NOWHERE
    # A check may rule out the higher severities; `judged` then settles the real one.
    severity: Severity = Severity.ERROR
    # Trailer lines that would settle the finding. Text output gathers them into one block to paste.
    trailers: tuple[str, ...] = ()

    @property
    def full_help(self) -> str | None:
        return "\n".join((f"{self.help}:", *self.trailers)) if self.trailers else self.help


class Verdict(NamedTuple):
    findings: list[Finding]
    range: "Range | None" = None
    # What kept a check from running. The findings of the others are still worth showing.
    obstacle: CannotCheck | None = None

    @property
    def exit_code(self) -> int:
        return self.obstacle.exit_code if self.obstacle else int(has_errors(self.findings))


def judged(findings: Iterable[Finding], configured: Mapping[str, str]) -> list[Finding]:
    """Gives each finding its rule's severity, and drops those whose rule is off."""
    kept = []
    for finding in findings:
        severity = severity_of(finding.rule, configured)
        if severity is not None:
            kept.append(finding._replace(severity=max(severity, finding.severity, key=_MILDNESS.__getitem__)))
    return kept


def severity_of(rule: str, configured: Mapping[str, str]) -> Severity | None:
    level = configured.get(rule, RULES[rule])
    return None if level == "off" else Severity(level)


def severity_counts(findings: Iterable[Finding]) -> str:
    """Such as "2 errors, 1 note"."""
    counts = Counter(finding.severity for finding in findings)
    return ", ".join(counted(counts[severity], severity) for severity in Severity if counts[severity])


def has_errors(findings: Iterable[Finding]) -> bool:
    return any(finding.severity is Severity.ERROR for finding in findings)
