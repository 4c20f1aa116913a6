"""Findings for people: what, where, the source line, and what to do next."""

from collections.abc import Hashable, Iterator, Sequence
from typing import TYPE_CHECKING

from markharness_hooks.model.findings import NOWHERE, Finding, Group, Place, severity_counts
from markharness_hooks.model.rules import Severity
from markharness_hooks.model.verdict import Verdict
from markharness_hooks.report.style import Style
from markharness_hooks.text import abbreviated, counted, printable

if TYPE_CHECKING:
    from markharness_hooks.model.history import Range

_EXCERPT_WIDTH = 100
_REPEATS_SHOWN = 3
_ITEMS_SHOWN = 10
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
    alike: dict[Hashable, list[Finding]] = {}
    for number, finding in enumerate(findings):
        alike.setdefault(_likeness(finding) or number, []).append(finding)
    for members in alike.values():
        first = members[0]
        if first.group and len(members) > 1:
            yield "\n".join(_group_lines(first.group, members, style))
        elif len(members) > _REPEATS_SHOWN + 1:
            yield from ("\n".join(finding_lines(finding, style)) for finding in members[:_REPEATS_SHOWN])
            yield f"... and {len(members) - _REPEATS_SHOWN} more like these, down to line {members[-1].place.line}."
        else:
            yield from ("\n".join(finding_lines(finding, style)) for finding in members)


def _likeness(finding: Finding) -> Hashable | None:
    """The pairs of one requirement, and one mistake on many lines, need not each be spelt out."""
    if finding.group:
        return finding.rule, finding.severity, finding.group.heading, finding.group.help
    if finding.place.line:
        return finding.rule, finding.severity, finding.message, finding.help, finding.place.path, finding.place.commit
    return None


def _group_lines(group: Group, members: Sequence[Finding], style: Style) -> Iterator[str]:
    first = members[0]
    place = first.place if all(each.place == first.place for each in members) else NOWHERE
    yield _heading(first._replace(message=group.heading, place=place), style)
    shown = members if len(members) <= _ITEMS_SHOWN + 1 else members[:_ITEMS_SHOWN]
    for finding in shown:
        yield f"  - {style(None, finding.group.item if finding.group else finding.message)}"
        yield from (f"    {style('warning', hint)}" for hint in finding.hints)
    if len(shown) < len(members):
        yield f"  - and {len(members) - len(shown)} more, named in the lines below"
    yield f"  {style('note', 'help:')} {style(None, group.help)}"


def _heading(finding: Finding, style: Style) -> str:
    where = _where(finding.place)
    rule = style(finding.severity, f"{finding.severity}[{finding.rule}]")
    heading = f"{rule} {style(None, finding.message)}"
    return f"{style('strong', where)}: {heading}" if where else heading


def finding_lines(finding: Finding, style: Style) -> Iterator[str]:
    yield _heading(finding, style)
    if finding.place.excerpt:
        yield from _excerpt(finding.place, finding.severity, style)
    yield from (f"  {style('warning', hint)}" for hint in finding.hints)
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

    spacing = [character for character in printable(text) if not combining(character)]
    return len(spacing) + sum(east_asian_width(character) in ("W", "F") for character in spacing)


def _paste_blocks(findings: Sequence[Finding], style: Style) -> Iterator[str]:
    """In column 0 and without colour, because an indented trailer does not count."""
    heading = None
    for severity in Severity:
        lines = dict.fromkeys(line for each in findings if each.severity is severity for line in each.trailers)
        if lines:
            heading = f"These would settle the {severity}s in the same way:" if heading else _PASTE
            yield f"{style('strong', heading)}\n\n" + "\n".join(lines)
