"""Change Impact for a terminal."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from markharness_hooks.analysis import impact
from markharness_hooks.report.impact.notes import (
    Report,
    is_pressing,
    open_trailers,
    other_notes,
    pin_notes,
    tally,
    touched_requirements,
    trailer_notes,
)
from markharness_hooks.report.style import Style
from markharness_hooks.report.text_layout import heading, section
from markharness_hooks.report.word_diff import marked_words
from markharness_hooks.text import abbreviated, counted

_STATES = {
    "unconfirmed": ("error", "unconfirmed  "),
    "followed_up": ("warning", "followed up  "),
    "confirmed": ("good", "confirmed    "),
}
_DETAIL = " " * 15


def render_impact(report: Report, range_description: str, style: Style) -> str:
    lines = [heading("Change Impact", report["project"], style) + style(None, f": {range_description}")]
    lines.append(", ".join(tally(report)) if report["commit_count"] else "The range is empty: nothing was compared.")
    changed_cases = {case["case_id"]: case for case in report["changed_cases"]}
    for requirement in touched_requirements(report):
        lines += ["", *_requirement(requirement, changed_cases, style)]
    if report["cases_without_requirement"]:
        lines += ["", style("strong", "No requirement")]
        for case in report["cases_without_requirement"]:
            lines += [f"  {'':13}{case['case_id']}", *_steps(changed_cases[case["case_id"]], style)]
    lines += section("Pins", pin_notes(report, str), style)
    if any(map(is_pressing, report["stale_pins"])):
        lines.append("  After reading the change, repin with `markharness-hooks pins --fix`.")
    lines += section("Trailers", trailer_notes(report, str, abbreviated), style)
    lines += section("Also in this range", other_notes(report, str, abbreviated), style)
    still_open = impact.open_pair_count(report)
    if trailers := open_trailers(report):
        advice = f"To confirm {counted(len(trailers), 'open pair')}, run `markharness-hooks review --amend`, or commit:"
        lines += ["", style("strong", advice), "", *trailers]
    elif still_open > impact.MOST_TRAILERS_IN_BRIEF:
        advice = f"To confirm the {still_open:,} open pairs, run `markharness-hooks review`, or add `--print`."
        lines += ["", style("strong", advice)]
    elif report["commit_count"] and len(lines) == 2:
        lines[1] = "The range touches no requirement and no test case."
    return "\n".join(lines) + "\n"


def wording_lines(differences: Iterable[Mapping[str, Any]], style: Style) -> Iterator[str]:
    for difference in differences:
        yield style("faint", difference["field"])
        before, after = difference["before"] or "", difference["after"] or ""
        emphasise = style.colour and before and after
        marked = marked_words(before, after) if emphasise else ([(before, False)], [(after, False)])
        for sign, role, text, pieces in zip("-+", ("removed", "added"), (before, after), marked, strict=True):
            painted = "".join(
                "\n".join(style(f"{role}-words" if differs else role, line) for line in piece.split("\n"))
                for piece, differs in pieces
            )
            yield from (f"{style(role, sign)} {line}" for line in painted.split("\n") if text)


def _requirement(requirement: Report, changed_cases: Mapping[str, Report], style: Style) -> Iterator[str]:
    what = {None: "unchanged", "added": "new", "modified": "changed"}[requirement["change"]]
    title = f"  {requirement['label']}" if requirement["label"] else ""
    yield f"{style('strong', requirement['requirement_id'])}{style(None, title)}  ({what})"
    source = requirement["source_text"]
    if source and source["path"] and requirement["spec_changed"]:
        where = f"{source['path']}:{source['line']}" if source["line"] else source["path"]
        whole = f" (the whole file counts: {source['whole_file_reason']})" if source["whole_file_reason"] else ""
        yield f"    {style('faint', where + whole)}"
    yield from (f"    {line}" for line in wording_lines(requirement["differences"], style))
    for case in requirement["cases"]:
        state = style(*_STATES[case["status"]])
        changed = changed_cases.get(case["case_id"])
        remarks = [] if changed is None else ["new" if changed["change"] == "added" else "changed"]
        if by := case["confirmed_by"]:
            remarks.append(f"by {by['author']} in {abbreviated(by['commit'])}{'' if by['sealed'] else ', unsealed'}")
        if case["voided_by"]:
            remarks.append(f"review voided by {abbreviated(case['voided_by'])}")
        yield f"  {state}{case['case_id']}" + (style(None, f"  ({'; '.join(remarks)})") if remarks else "")
        if changed:
            yield from _steps(changed, style)


def _steps(case: Report, style: Style) -> Iterator[str]:
    for line in case["differences"]:
        sign = "+" if line["change"] == "added" else "-"
        for text in line["text"].rstrip("\n").split("\n"):
            yield _DETAIL + style(line["change"], f"{sign} {line['kind']}: {text}")
