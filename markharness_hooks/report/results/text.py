"""Test results for a terminal."""

from collections.abc import Iterable, Iterator

from markharness_hooks.report.impact.notes import Report
from markharness_hooks.report.style import Style
from markharness_hooks.report.text_layout import heading, styled_section
from markharness_hooks.text import counted, shortened

# From worst to best, which is the order of the listing.
_ROLES = {"failed": "error", "skipped": "warning", "flaky": "warning", "not_run": "faint", "passed": "good"}
_RANK = {outcome: rank for rank, outcome in enumerate(_ROLES)}
_LONGEST_NAME = 200


def render_results(report: Report, style: Style) -> str:
    tally = ", ".join(f"{count} {_spelt(outcome)}" for outcome, count in report["counts"].items() if count)
    total = counted(len(report["cases"]), "case")
    lines = [heading("Test results", report["project"], style) + f": {total}" + (f", {tally}" if tally else "")]
    cases = {case["case_id"]: case for case in report["cases"]}
    ran = [case for case in cases.values() if case["tests"]]
    release = report["release"]
    if release and release["recorded"]:
        name = release["release_id"]
        inside, outside = ([cases[each] for each in release[key]] for key in ("selected_case_ids", "run_outside_scope"))
        lines += styled_section(f"In the scope of {name}", _cases(inside, style), style)
        if not (release["selected_case_ids"] or release["absent_case_uids"]):
            lines += ["", f"The scope of {name} is empty."]
        absent = (style(None, uid) for uid in release["absent_case_uids"])
        lines += styled_section(f"In the scope of {name}, but no such case exists", absent, style)
        lines += styled_section("Run outside that scope", _cases(outside, style), style)
    else:
        if release:
            lines += ["", f"No scope is recorded for {release['release_id']}."]
        lines += styled_section("Cases with a test in the reports", _cases(ran, style), style)
    missing = (f"{name}  {cases[name]['case_uid']}" for name in report["automated_without_test"])
    lines += styled_section("Automated, but no test in the reports carries its UID", missing, style)
    several = (f"{name}  ({cases[name]['test_count']} tests)" for name in report["automated_with_several_tests"])
    lines += styled_section(
        "Automated, with several tests (none is picked; the worst outcome is shown)", several, style
    )
    lines += styled_section("UIDs that match no case", _unknown(report["unknown_case_uids"], style), style)
    if unmarked := report["tests_without_case_uid"]:
        lines += ["", f"Left out: {counted(unmarked, 'test')} with no case UID."]
        if not (ran or report["unknown_case_uids"]):
            lines.append("To match a test, give it the property or annotation `markharness.case_uid`.")
    return "\n".join(lines) + "\n"


def _cases(cases: Iterable[Report], style: Style) -> Iterator[str]:
    for case in sorted(cases, key=lambda case: _RANK[case["outcome"]]):
        remark = "" if case["binding_mode"] == "automated" else f"  ({case['binding_mode'] or 'unbound'})"
        yield style(_ROLES[case["outcome"]], f"{_spelt(case['outcome']):9}") + case["case_id"] + remark
        yield from _tests(case["tests"], case["outcome"], style)


def _unknown(entries: Iterable[Report], style: Style) -> Iterator[str]:
    for entry in entries:
        hint = f"  (the UID of that case is {entry['suggested_uid']})" if entry["suggested_uid"] else ""
        yield style(None, shortened(entry["case_uid"]) + hint)
        yield from _tests(entry["tests"], None, style)


def _tests(tests: Iterable[Report], outcome_shown: str | None, style: Style) -> Iterator[str]:
    for test in tests:
        remark = "" if test["outcome"] == outcome_shown else f"  ({test['outcome']})"
        yield " " * 11 + style("faint", shortened(test["name"], _LONGEST_NAME) + remark)


def _spelt(outcome: str) -> str:
    return outcome.replace("_", " ")
