"""Change Impact for a terminal."""

from collections.abc import Hashable, Iterator

from markharness_hooks.analysis import impact
from markharness_hooks.analysis.diffs import differing_runs
from markharness_hooks.model.payloads.impact import (
    FieldDifference,
    ImpactPair,
    ImpactReport,
    ImpactRequirement,
    ShownText,
)
from markharness_hooks.report.impact import notes
from markharness_hooks.report.style import Style
from markharness_hooks.report.text_layout import heading, section, styled_section
from markharness_hooks.report.word_diff import Marked, marked_words
from markharness_hooks.text import abbreviated, counted

_STATES = {
    "unconfirmed": ("error", "unconfirmed  "),
    "followed_up": ("warning", "followed up  "),
    "confirmed": ("good", "confirmed    "),
}
_CHANGE_WORDS = {None: "unchanged", "added": "new", "modified": "changed"}
_REQUIREMENT_INDENT = " " * 4
_CASE_INDENT = " " * 15
_MOST_UNCHANGED_LINES = 20
_MOST_ADVISORY_PAIRS = 20


def render_impact(report: ImpactReport, range_description: str, style: Style) -> str:
    pairs = _Pairs(report, style)
    body: list[str] = []
    for requirement in notes.touched_requirements(report):
        body += ["", *pairs.requirement(requirement)]
    if report["cases_without_requirement"]:
        body += ["", style("strong", "No requirement")]
        for case in report["cases_without_requirement"]:
            body += [_CASE_INDENT + style(None, case["case_id"]), *pairs.case_change(case["case_id"])]
    body += section("Warnings", notes.warning_notes(report, str), style)
    body += styled_section(notes.ADVISORY_TITLE, pairs.advisory(), style)
    body += section("Pins", notes.pin_notes(notes.pins_in([report]), str), style)
    if any(map(notes.is_pressing, report["stale_pins"])):
        body.append("  After reading the change, repin with `markharness-hooks pins --fix`.")
    body += section("Trailers", notes.trailer_notes(report, str, abbreviated), style)
    body += section("Also in this range", notes.other_notes(report, str, abbreviated), style)
    body += _how_to_confirm(report, style)
    if not report["commit_count"]:
        summary = "The range is empty: nothing was compared."
    elif body:
        summary = ", ".join(notes.tally([report]))
    else:
        summary = "The range touches no requirement and no test case."
    title = heading("Change Impact", report["project"], style) + style(None, f": {range_description}")
    return "\n".join([title, summary, *body]) + "\n"


def _how_to_confirm(report: ImpactReport, style: Style) -> list[str]:
    trailers = notes.open_trailers(report)
    if trailers:
        advice = f"To confirm {counted(len(trailers), 'open pair')}, run `markharness-hooks review --amend`, or commit:"
        return ["", style("strong", advice), "", *trailers]
    counts = notes.main_counts([report])
    still_open = counts["unconfirmed"] + counts["followed_up"]
    if still_open > impact.MOST_TRAILERS_IN_BRIEF:
        advice = f"To confirm the {still_open:,} open pairs, run `markharness-hooks review`, or add `--print`."
        return ["", style("strong", advice)]
    return []


class _Pairs:
    """Prints requirements and their cases, with each change and each text only once."""

    def __init__(self, report: ImpactReport, style: Style) -> None:
        self._report = report
        self._style = style
        self._changed_cases = {case["case_id"]: case for case in report["changed_cases"]}
        self._first_shown_in: dict[Hashable, str] = {}

    def requirement(self, requirement: ImpactRequirement) -> Iterator[str]:
        style = self._style
        title = f"  {requirement['label']}" if requirement["label"] else ""
        remarks = _CHANGE_WORDS[requirement["change"]]
        if "known_as" in requirement:
            remarks += f"; id {requirement['requirement_id']}"
        yield style("strong", notes.display_name(requirement)) + style(None, f"{title}  ({remarks})")
        yield from (_REQUIREMENT_INDENT + line for line in self._wording(requirement))
        for case in notes.main_pairs(requirement):
            yield from self._pair(case)
        advisory = len(requirement["cases"]) - len(notes.main_pairs(requirement))
        if advisory:
            yield style("faint", f"  {counted(advisory, 'pair')} for information, below")

    def case_change(self, case_id: str) -> Iterator[str]:
        differences = self._changed_cases[case_id]["differences"]
        earlier = self._shown_before(notes.steps_key(differences), case_id)
        if earlier:
            yield _CASE_INDENT + self._style("faint", f"the same change as in {earlier}, above")
            return
        for step in differences:
            sign = "+" if step["change"] == "added" else "-"
            for line in _lines(notes.step_line(step)):
                yield _CASE_INDENT + self._style(step["change"], f"{sign} {line}")
        if any(step.get("cut") for step in differences):
            yield _CASE_INDENT + self._style("warning", notes.CUT_NOTE)

    def advisory(self) -> Iterator[str]:
        pairs = notes.advisory_pairs(self._report)
        for requirement, case in pairs[:_MOST_ADVISORY_PAIRS]:
            change = self._case_remarks(case)
            yield self._style(None, f"{case['case_id']}  ({'; '.join([*change, notes.display_name(requirement)])})")
            yield from (f"  {line}" for line in self._leftovers(case))
        if len(pairs) > _MOST_ADVISORY_PAIRS:
            yield f"and {len(pairs) - _MOST_ADVISORY_PAIRS:,} more, which `--format json` and `--format html` list"

    def _wording(self, requirement: ImpactRequirement) -> Iterator[str]:
        style, name = self._style, notes.display_name(requirement)
        source, differences = requirement["source_text"], requirement["differences"]
        if source and source["path"] and requirement["spec_changed"]:
            where = f"{source['path']}:{source['line']}" if source["line"] else source["path"]
            if source["whole_file_reason"]:
                where += f" (the whole file counts: {source['whole_file_reason']})"
            yield style("faint", where)
        if "text_from" in requirement:
            yield style("faint", f"this text stood under {requirement['text_from']} before")
        if "refined_by" in requirement:
            yield style("faint", notes.refined_by_note(requirement["refined_by"], str))
        if not differences:
            text = requirement.get("text")
            if text:
                yield from self._unchanged(text, ("wording", *text["lines"]), name)
            return
        earlier = self._shown_before(notes.change_key(differences), name)
        if earlier:
            yield style("faint", f"the same change as in {earlier}, above")
            return
        for difference in differences:
            yield from _difference_lines(difference, style)
        if any(difference.get("cut") for difference in differences):
            yield style("warning", notes.CUT_NOTE)
        if "ignorable_fields" in requirement:
            yield style("faint", notes.ignore_fields_note(requirement["ignorable_fields"], str))

    def _pair(self, case: ImpactPair) -> Iterator[str]:
        style, name = self._style, case["case_id"]
        remarks = self._case_remarks(case)
        yield f"  {style(*_STATES[case['status']])}" + style(
            None, f"{name}  ({'; '.join(remarks)})" if remarks else name
        )
        yield from (_CASE_INDENT + line for line in self._leftovers(case))
        if name in self._changed_cases:
            yield from self.case_change(name)
        elif "text" in case:
            yield from (_CASE_INDENT + line for line in self._unchanged(case["text"], ("case", name), name))

    def _case_remarks(self, case: ImpactPair) -> list[str]:
        remarks = []
        changed = self._changed_cases.get(case["case_id"])
        if changed:
            remarks.append(_CHANGE_WORDS[changed["change"]])
        if "whole_file_reason" in case:
            remarks.append(f"the whole file counts: {case['whole_file_reason']}")
        confirmation = case["confirmed_by"]
        if confirmation:
            unsealed = "" if confirmation["sealed"] else ", unsealed"
            remarks.append(notes.reviewed_by(confirmation, str, abbreviated) + unsealed)
        if case["voided_by"]:
            remarks.append(f"review voided by {abbreviated(case['voided_by'])}")
        return remarks

    def _leftovers(self, case: ImpactPair) -> Iterator[str]:
        for leftover in case.get("leftovers", ()):
            yield self._style("warning", notes.leftover_note(leftover, lambda text: f"`{text}`"))

    def _unchanged(self, text: ShownText, key: Hashable, name: str) -> Iterator[str]:
        lines = notes.text_lines(text)
        earlier = self._shown_before(key, name) if lines else None
        if earlier:
            yield self._style("faint", f"the same text as in {earlier}, above")
            return
        yield from (self._style("faint", f"  {line}") for line in lines[:_MOST_UNCHANGED_LINES])
        if text["cut"]:
            yield self._style("faint", f"  {notes.CUT_NOTE}")
        elif len(lines) > _MOST_UNCHANGED_LINES:
            rest = counted(len(lines) - _MOST_UNCHANGED_LINES, "more line")
            yield self._style("faint", f"  [{rest}, which `markharness-hooks review` shows]")

    def _shown_before(self, key: Hashable, name: str) -> str | None:
        earlier = self._first_shown_in.get(key)
        if earlier is None:
            self._first_shown_in[key] = name
        return earlier


def _difference_lines(difference: FieldDifference, style: Style) -> Iterator[str]:
    yield style("faint", difference["field"])
    before = difference["before"].split("\n") if difference["before"] else []
    after = difference["after"].split("\n") if difference["after"] else []
    end = 0
    for run in differing_runs(before, after):
        yield from (style("faint", f"  {line}") for line in after[end : run.new.start])
        yield from _replaced(before[run.old], after[run.new], style)
        end = run.new.stop
    yield from (style("faint", f"  {line}") for line in after[end:])


def _replaced(removed: list[str], added: list[str], style: Style) -> Iterator[str]:
    before, after = "\n".join(removed), "\n".join(added)
    old: Marked = [(before, False)]
    new: Marked = [(after, False)]
    if style.colour and before and after:
        old, new = marked_words(before, after)
    if removed:
        yield from _signed("-", "removed", old, style)
    if added:
        yield from _signed("+", "added", new, style)


def _signed(sign: str, role: str, pieces: Marked, style: Style) -> Iterator[str]:
    painted = ""
    for piece, differs in pieces:
        piece_role = f"{role}-words" if differs else role
        painted += "\n".join(style(piece_role, line) for line in piece.split("\n"))
    yield from (f"{style(role, sign)} {line}" for line in painted.split("\n"))


def _lines(text: str) -> list[str]:
    return text.rstrip("\n").expandtabs(4).split("\n")
