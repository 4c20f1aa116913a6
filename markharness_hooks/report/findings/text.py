"""Findings for people: what, where, the source line, and what to do next."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from markharness_hooks.model.findings import Finding, Place, severity_counts
from markharness_hooks.model.rules import Severity
from markharness_hooks.model.verdict import Verdict
from markharness_hooks.report.style import Style
from markharness_hooks.text import abbreviated, counted, printable

if TYPE_CHECKING:
    from markharness_hooks.model.history import Range

_EXCERPT_WIDTH = 100
_ALIKE_SHOWN = 3
_PASTE = "For each pair that you have compared and that needs no change, put its line in a commit message:"


def render_findings(verdict: Verdict, style: Style) -> str:
    findings = verdict.findings
    if not findings:
        return ""
    blocks = [*_finding_blocks(findings, style), *_paste_blocks(findings, style)]
    errors = [finding for finding in findings if finding.severity is Severity.ERROR]
    if verdict.range and any(finding.trailers for finding in errors):
        blocks.append("Or, on that branch, see each pair and confirm it with `markharness-hooks review --amend`.")
    summary = style("strong", severity_counts(findings))
    summary += style(None, f" in {describe_range(verdict.range)}.") if verdict.range else "."
    if errors:
        summary += style("faint", f" For more, run `markharness-hooks explain {errors[0].rule}`.")
    return "\n\n".join([*blocks, summary] if errors or verdict.range else blocks) + "\n"


def _finding_blocks(findings: Sequence[Finding], style: Style) -> Iterator[str]:
    for _, alike in groupby(findings, _likeness):
        run = list(alike)
        shown = run if len(run) <= _ALIKE_SHOWN + 1 else run[:_ALIKE_SHOWN]
        yield from ("\n".join(finding_lines(finding, style)) for finding in shown)
        if shown is not run:
            where = ", named in the lines below" if run[0].trailers else f", down to line {run[-1].place.line}"
            yield f"... and {len(run) - len(shown)} more like these{where}."


def _likeness(finding: Finding) -> object:
    """The pairs of one requirement, and one mistake on many lines of a message, need not each be spelt out."""
    if finding.trailers and finding.rule != "rejected-trailer":
        return finding.rule, finding.severity, finding.place
    if finding.rule == "uncounted-trailer":
        return finding.message, finding.place.path, finding.place.commit
    return id(finding)


def finding_lines(finding: Finding, style: Style) -> Iterator[str]:
    where = _where(finding.place)
    heading = style(finding.severity, f"{finding.severity}[{finding.rule}]")
    yield (f"{style('strong', where)}: " if where else "") + f"{heading} {style(None, finding.message)}"
    if finding.place.excerpt:
        yield from _excerpt(finding.place, finding.severity, style)
    if finding.help:
        yield f"  {style('note', 'help:')} {style(None, finding.help)}"


def describe_range(span: "Range") -> str:
    commits = counted(len(span.commits), "commit")
    head = "the working tree" if span.ends_uncommitted or span.head is None else abbreviated(span.head)
    if span.base is None:
        return f"the whole history of {head} ({commits})"
    bases = " and ".join(map(abbreviated, span.merge_bases))
    return f"{span.base_name or abbreviated(span.base)}..{head} ({commits}, merge base {bases})"


def _where(place: Place) -> str:
    if place.path is None:
        return f"commit {abbreviated(place.commit)}:{place.line}:{place.column}" if place.commit else ""
    return f"{place.path}:{place.line}:{place.column}" if place.line else place.path


def _excerpt(place: Place, severity: Severity, style: Style) -> Iterator[str]:
    text, start = place.excerpt or "", (place.column or 1) - 1
    before, marked = text[:start], text[start : start + min(place.width, _EXCERPT_WIDTH)]
    if len(before) > _EXCERPT_WIDTH // 2:
        before = "..." + before[-_EXCERPT_WIDTH // 2 :]
    rest = text[start : start + _EXCERPT_WIDTH] + ("..." if len(text) > start + _EXCERPT_WIDTH else "")
    number = f"{place.line:>4}"
    yield f"{style('gutter', f'{number} |')} {style(None, before + rest)}"
    carets = style(severity, "^" * max(1, _columns(marked)))
    yield f"{style('gutter', ' ' * len(number) + ' |')} {' ' * _columns(before)}{carets}"


def _columns(text: str) -> int:
    """How wide a terminal shows the text."""
    from unicodedata import combining, east_asian_width

    return sum(0 if combining(char) else 2 if east_asian_width(char) in "WF" else 1 for char in printable(text))


def _paste_blocks(findings: Sequence[Finding], style: Style) -> Iterator[str]:
    """In column 0 and without colour, because an indented trailer does not count."""
    heading = None
    for severity in Severity:
        lines = dict.fromkeys(line for each in findings if each.severity is severity for line in each.trailers)
        if lines:
            heading = f"These would settle the {severity}s in the same way:" if heading else _PASTE
            yield f"{style('strong', heading)}\n\n" + "\n".join(lines)
