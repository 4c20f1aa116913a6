"""The sentences and small decisions that every format of Change Impact shares.

Each format passes its own `code`, which sets text from the repository apart and keeps it inert.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence

from markharness_hooks.model.payloads.impact import (
    ConfirmedBy,
    FieldDifference,
    ImpactPair,
    ImpactReport,
    ImpactRequirement,
    LeftoverEntry,
    PinEntry,
    ShownText,
    StatusCounts,
    StepDifference,
)
from markharness_hooks.text import abbreviated, counted, listed

Code = Callable[[str], str]

ADVISORY_TITLE = "For information: nothing needs confirming here"
CUT_NOTE = "Too long to show in full. `markharness-hooks review` shows all of it."
_MOST_NAMES = 10


def is_pressing(pin: PinEntry) -> bool:
    return pin["severity"] in ("error", "warning")


def pins_in(reports: Iterable[ImpactReport]) -> list[PinEntry]:
    return [pin for report in reports for pin in (*report["missing_sources"], *report["stale_pins"])]


def display_name(requirement: ImpactRequirement) -> str:
    return requirement.get("known_as", requirement["requirement_id"])


def step_line(step: StepDifference) -> str:
    return step["text"] if step["kind"] == "code" else f"{step['kind']}: {step['text']}"


def text_lines(text: ShownText) -> list[str]:
    """Without the indentation that a test has inside its class."""
    lines = "\n".join(line.rstrip("\n") for line in text["lines"]).expandtabs(4).split("\n")
    indent = min((len(line) - len(line.lstrip(" ")) for line in lines if line.strip()), default=0)
    return [line[indent:] for line in lines] if text["lines"] else []


def change_key(differences: Iterable[FieldDifference]) -> Hashable:
    """Equal for the same change, so that one that many requirements share is shown once."""
    return tuple((each["field"], each["before"], each["after"]) for each in differences)


def steps_key(differences: Iterable[StepDifference]) -> Hashable:
    """Equal for the same change, such as that of a procedure which many cases use."""
    return tuple((each["change"], step_line(each)) for each in differences)


def touched_requirements(report: ImpactReport) -> list[ImpactRequirement]:
    """Without those that are listed only for a changed feature or for notes. Open pairs come first."""
    touched = [each for each in report["requirements"] if each["spec_changed"] or main_pairs(each)]
    return sorted(touched, key=_urgency)


def _urgency(requirement: ImpactRequirement) -> tuple[bool, bool]:
    open_pairs = [case for case in main_pairs(requirement) if case["status"] != "confirmed"]
    return all("leftovers" not in case for case in open_pairs), not open_pairs


def main_pairs(requirement: ImpactRequirement) -> list[ImpactPair]:
    return [case for case in requirement["cases"] if not case.get("advisory")]


def advisory_pairs(report: ImpactReport) -> list[tuple[ImpactRequirement, ImpactPair]]:
    pairs = [(each, case) for each in report["requirements"] for case in each["cases"] if case.get("advisory")]
    return sorted(pairs, key=lambda pair: "leftovers" not in pair[1])


def open_trailers(report: ImpactReport) -> list[str]:
    return [case["trailer"] for each in touched_requirements(report) for case in main_pairs(each) if case["trailer"]]


def main_counts(reports: Sequence[ImpactReport]) -> StatusCounts:
    """Of all projects, without the pairs that are only notes."""
    counts = StatusCounts(unconfirmed=0, followed_up=0, confirmed=0)
    for report in reports:
        for requirement in report["requirements"]:
            for case in main_pairs(requirement):
                counts[case["status"]] += 1
    return counts


def tally(reports: Sequence[ImpactReport]) -> list[str]:
    """The counts, such as "2 unconfirmed"."""
    pairs = main_counts(reports)
    counts = [
        f"{pairs['unconfirmed']} unconfirmed",
        f"{pairs['followed_up']} followed up",
        f"{pairs['confirmed']} confirmed",
    ]
    advisory = sum(len(advisory_pairs(report)) for report in reports)
    if advisory:
        counts.append(f"{advisory} for information")
    stale = sum(is_pressing(pin) for report in reports for pin in report["stale_pins"])
    if stale:
        counts.append(counted(stale, "stale pin"))
    missing = sum(len(report["missing_sources"]) for report in reports)
    if missing:
        counts.append(counted(missing, "missing source"))
    return counts


def reviewed_by(confirmation: ConfirmedBy, code: Code, commit: Code) -> str:
    """After a squash or a tick the commit's author is not the reviewer, so only a named one is credited."""
    reviewer = confirmation.get("reviewer")
    if reviewer:
        return f"reviewed by {code(reviewer)} in {commit(confirmation['commit'])}"
    return f"in {commit(confirmation['commit'])}, a commit by {code(confirmation['author'])}"


def leftover_note(leftover: LeftoverEntry, code: Code) -> str:
    return f"the {leftover['side']} still says {code(leftover['value'])}: {code(leftover['text'])}"


def ignore_fields_note(fields: Sequence[str], code: Code) -> str:
    setting, file = code("ignore_fields"), code("hooks.yml")
    return f"Only {_names(fields, code)} changed. If that never needs a review, add it to {setting} in {file}."


def pin_notes(pins: Iterable[PinEntry], code: Code) -> Iterator[str]:
    behind: Counter[str] = Counter()
    for pin in pins:
        name, source = code(pin["requirement_id"]), code(pin["source_locator"])
        text_changed = pin.get("text_changed")
        if pin["moved_to"]:
            yield f"{name}: its node moved from {source} to {code(pin['moved_to'])}"
        elif pin.get("deleted"):
            yield f"{name}: its text was deleted from {source}"
        elif pin["head_revision"] is None:
            yield f"{name}: its source {source} does not exist"
        elif text_changed is False:
            if is_pressing(pin) or pin.get("source_touched", True):
                behind[source] += 1
        else:
            what = "changed after it was pinned" if text_changed else "cannot be compared with the pinned text"
            pinned, now = code(abbreviated(pin["pinned_revision"])), code(abbreviated(pin["head_revision"]))
            yield f"{name}: its text in {source} {what} (pinned {pinned}, now {now})"
    for source, count in sorted(behind.items()):
        yield f"{source}: {counted(count, 'pin')} behind with no change to the pinned text, so nothing to do"


def trailer_notes(report: ImpactReport, code: Code, commit: Code) -> Iterator[str]:
    for what, trailers in (("Rejected", report["rejected_trailers"]), ("Not counted", report["uncounted_trailers"])):
        for refused in trailers:
            yield f"{what} in {commit(refused['commit'])}: {code(refused['line'])}: {code(refused['reason'])}"
    for void in report["void_trailers"]:
        if void["voided_by"] == void["commit"]:
            why = "its seal was made for other text"
        else:
            why = f"a side changed in {commit(void['voided_by'])}"
        yield f"Void in {commit(void['commit'])}: {code(void['requirement_id'])} and {code(void['case_id'])}: {why}"
    for other in report["other_confirmations"]:
        pair = f"{code(other['requirement_id'])} and {code(other['case_id'])}"
        yield f"Confirmed in {commit(other['commit'])}, with no change in this range: {pair}"


def warning_notes(report: ImpactReport, code: Code) -> Iterator[str]:
    """What `alignment` warns of, and no pair shows. The comment has the findings themselves instead."""
    for change in report.get("base_changes", ()):
        requirement, case = code(change["requirement_id"]), code(change["case_id"])
        deed = {
            "requirement": f"changed {requirement}, which is paired with {case}",
            "case": f"changed {case}, which is paired with {requirement}",
            "new_case": f"added {case} to {requirement}",
        }[change["changed"]]
        yield f"The base has since {deed}, so the merge will hold two texts that nobody compared"
    for mention in report.get("stale_mentions", ()):
        yield f"{code(mention['requirement_id'])} is gone, but still mentioned by {_names(mention['tests'], code)}"
    for mention in report.get("ambiguous_mentions", ()):
        name, tests = code(mention["requirement_id"]), _names(mention["tests"], code)
        yield f"{name} changed, and other documents use the same key, so these tests may be its: {tests}"
    for link in report.get("automation", ()):
        if link["state"] == "test_unchanged":
            yield f"{code(link['case_id'])} changed, but its test {code(link['test'])} did not"
        elif link["state"] == "test_removed":
            yield f"{code(link['case_id'])} lost its test {code(link['test'])}"
    unbound = [each["case_id"] for each in report.get("removed_bindings", ())]
    if unbound:
        yield f"Binding deleted or made manual: {_names(unbound, code)}"


def refined_by_note(keys: Sequence[str], code: Code) -> str:
    return f"Refined by {_names(keys, code)}, which may have to follow."


def other_notes(report: ImpactReport, code: Code, commit: Code) -> Iterator[str]:
    for change in ("added", "modified", "removed"):
        features = [each["feature_id"] for each in report["changed_features"] if each["change"] == change]
        if features:
            yield f"Features {change}: {_names(features, code)}"
    for requirement in report["removed_requirements"]:
        cases = f"; its cases were {_names(requirement['case_ids'], code)}" if requirement["case_ids"] else ""
        yield f"Requirement removed: {code(requirement['requirement_id'])}{cases}"
    for case in report["removed_cases"]:
        tested = f"; it tested {_names(case['requirement_ids'], code)}" if case["requirement_ids"] else ""
        yield f"Case removed: {code(case['case_id'])}{tested}"
    for what, links in (("added", report["added_links"]), ("removed", report["removed_links"])):
        for link in links:
            yield f"Link {what}: {code(link['requirement_id'])} and {code(link['case_id'])}"
    for each in report.get("automation", ()):
        if each["state"] == "test_changed":
            yield f"Only the test of {code(each['case_id'])} changed: {code(each['test'])}"
    for heading, names in _name_lists(report).items():
        if names:
            yield f"{heading}: {_names(names, code)}"
    for rename in report["renames"]:
        if rename["from_id"] != rename["to_id"]:
            yield f"Renamed {rename['kind']}: {code(rename['from_id'])} to {code(rename['to_id'])}"
        else:
            places = f"from {code(rename['from_path'])} to {code(rename['to_path'])}"
            yield f"Moved {rename['kind']}: {code(rename['to_id'])} {places}"
    for file in report["unreadable_files"]:
        yield f"Unreadable in {commit(file['commit'])}, so counted as absent there: {code(file['path'])}"
    if report["config_changed"]:
        yield f"The range changes {code('hooks.yml')}, and is judged by its new version"


def _name_lists(report: ImpactReport) -> dict[str, list[str]]:
    return {
        "Changed, with no test case": [each["requirement_id"] for each in report["requirements_without_case"]],
        "Lost the last test case": [each["requirement_id"] for each in report["requirements_that_lost_last_case"]],
        "Changed, with no requirement": [each["case_id"] for each in report["cases_without_requirement"]],
        "Formatting only": [each["requirement_id"] for each in report["formatting_only"]],
        "Source changed, but no tracked text in it": report["sources_without_change"],
        "Linked, but no requirement's UID, so those pairs are not here": report["dangling_links"],
        "Project removed or moved, so its pairs were not compared": report["removed_projects"],
    }


def _names(names: Iterable[str], code: Code) -> str:
    return listed(names, _MOST_NAMES, code)
