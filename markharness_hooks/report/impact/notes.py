"""The report's minor lists as sentences, shared by every format.

Each format passes its own `code`, which sets text from the repository apart and keeps it inert.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from markharness_hooks.model.rules import is_above_note
from markharness_hooks.text import abbreviated, counted, listed

Report = Mapping[str, Any]
Code = Callable[[str], str]

_MOST_NAMES = 10


def is_pressing(pin: Report) -> bool:
    return is_above_note(pin["severity"])


def touched_requirements(report: Report) -> list[Report]:
    """Without those that are listed only because a feature of theirs changed."""
    return [each for each in report["requirements"] if each["spec_changed"] or each["cases"]]


def open_trailers(report: Report) -> list[str]:
    return [case["trailer"] for each in report["requirements"] for case in each["cases"] if case["trailer"]]


def tally(report: Report) -> list[str]:
    """The counts, such as "2 unconfirmed"."""
    counts = [f"{count} {state.replace('_', ' ')}" for state, count in report["counts"].items()]
    if stale := sum(map(is_pressing, report["stale_pins"])):
        counts.append(counted(stale, "stale pin"))
    if report["missing_sources"]:
        counts.append(counted(len(report["missing_sources"]), "missing source"))
    return counts


def pin_notes(report: Report, code: Code) -> Iterator[str]:
    behind: Counter[str] = Counter()
    for pin in (*report["missing_sources"], *report["stale_pins"]):
        name, source = code(pin["requirement_id"]), code(pin["source_locator"])
        if pin["moved_to"]:
            yield f"{name}: its node moved from {source} to {code(pin['moved_to'])}"
        elif pin["rule"] == "missing-source":
            yield f"{name}: its source {source} does not exist"
        elif pin["rule"] == "pin-behind":
            behind[source] += 1
        else:
            what = "changed after it was pinned" if pin["rule"] == "stale-pin" else "is pinned to a missing blob"
            pinned, now = (code(abbreviated(pin[key])) for key in ("pinned_revision", "head_revision"))
            yield f"{name}: its text in {source} {what} (pinned {pinned}, now {now})"
    for source, count in sorted(behind.items()):
        yield f"{source}: {counted(count, 'pin')} behind with no change to the pinned text, so nothing to do"


def trailer_notes(report: Report, code: Code, commit: Code) -> Iterator[str]:
    for what, key in (("Rejected", "rejected_trailers"), ("Not counted", "uncounted_trailers")):
        for each in report[key]:
            yield f"{what} in {commit(each['commit'])}: {code(each['line'])}: {code(each['reason'])}"
    for each in report["void_trailers"]:
        own = each["voided_by"] == each["commit"]
        why = "its seal was made for other text" if own else f"a side changed in {commit(each['voided_by'])}"
        yield f"Void in {commit(each['commit'])}: {_pair(each, code)}: {why}"
    for each in report["other_confirmations"]:
        yield f"Confirmed in {commit(each['commit'])}, with no change in this range: {_pair(each, code)}"


def other_notes(report: Report, code: Code, commit: Code) -> Iterator[str]:
    for change in ("added", "modified", "removed"):
        if ids := [each["feature_id"] for each in report["changed_features"] if each["change"] == change]:
            yield f"Features {change}: {_names(ids, code)}"
    for each in report["removed_requirements"]:
        cases = f"; its cases were {_names(each['case_ids'], code)}" if each["case_ids"] else ""
        yield f"Requirement removed: {code(each['requirement_id'])}{cases}"
    for each in report["removed_cases"]:
        tested = f"; it tested {_names(each['requirement_ids'], code)}" if each["requirement_ids"] else ""
        yield f"Case removed: {code(each['case_id'])}{tested}"
    for what in ("added", "removed"):
        yield from (f"Link {what}: {_pair(each, code)}" for each in report[f"{what}_links"])
    for heading, key, field in (
        ("Changed, with no test case", "requirements_without_case", "requirement_id"),
        ("Lost the last test case", "requirements_that_lost_last_case", "requirement_id"),
        ("Changed, with no requirement", "cases_without_requirement", "case_id"),
        ("Formatting only", "formatting_only", "requirement_id"),
    ):
        if report[key]:
            yield f"{heading}: {_names((each[field] for each in report[key]), code)}"
    if report["sources_without_change"]:
        yield f"Source changed, but no tracked text in it: {_names(report['sources_without_change'], code)}"
    if report["dangling_links"]:
        yield f"Linked, but no requirement's UID, so those pairs are not here: {_names(report['dangling_links'], code)}"
    if report["removed_projects"]:
        yield f"Project removed or moved, so its pairs were not compared: {_names(report['removed_projects'], code)}"
    for each in report["renames"]:
        if each["from_id"] != each["to_id"]:
            yield f"Renamed {each['kind']}: {code(each['from_id'])} to {code(each['to_id'])}"
        else:
            places = f"from {code(each['from_path'])} to {code(each['to_path'])}"
            yield f"Moved {each['kind']}: {code(each['to_id'])} {places}"
    for each in report["unreadable_files"]:
        yield f"Unreadable in {commit(each['commit'])}, so counted as absent there: {code(each['path'])}"
    if report["config_changed"]:
        yield f"The range changes {code('hooks.yml')}, and is judged by its new version"


def _pair(record: Report, code: Code) -> str:
    return f"{code(record['requirement_id'])} and {code(record['case_id'])}"


def _names(names: Iterable[str], code: Code) -> str:
    return listed(names, _MOST_NAMES, code)
