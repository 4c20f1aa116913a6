"""One requirement or one test case for a terminal."""

from collections.abc import Iterator
from itertools import count

from markharness_hooks.report.coverage.view import binding_note
from markharness_hooks.report.impact.notes import Report
from markharness_hooks.report.style import Style
from markharness_hooks.report.text_layout import aligned, section
from markharness_hooks.text import abbreviated

_NO_UID = "none; give it one with `markharness-hooks validate --fix`"


def render_requirement(details: Report, style: Style) -> str:
    source = details["source_text"]
    facts = {
        "UID": details["requirement_uid"] or _NO_UID,
        "file": details["path"],
        **(_source_facts(source) if source else {}),
        "axes": ", ".join(details["axis"]),
        "issues": ", ".join(details["related_issues"]),
    }
    lines = _head(details["requirement_id"], details, facts, style)
    node_fields = source["fields"] if source else ()
    lines += section("Source text", (x for f in node_fields for x in _hanging(f"{f['name']}: ", f["text"])), style)
    features = aligned([(each["feature_id"], each["label"]) for each in details["features"]])
    lines += section("Features", features or ["none: no feature contributes to it"], style)
    cases = aligned([(each["case_id"], each["label"], binding_note(each, str)) for each in details["cases"]])
    return "\n".join(lines + section("Test cases", cases or ["none"], style)) + "\n"


def render_case(details: Report, style: Style) -> str:
    facts = {
        "UID": details["case_uid"] or _NO_UID,
        "revision": details["case_revision"],
        "file": details["path"],
        "axes": ", ".join(details["axis"]),
        "binding": binding_note(details, str),
    }
    lines = _head(details["case_id"], details, facts, style) + section("Steps", _steps(details), style)
    lines += section("Implementation note", _hanging("", details["implementation_note"] or ""), style)
    requirements = [(each["requirement_id"], each["label"] or "") for each in details["requirements"]]
    requirements += [(uid, "(no requirement has this UID)") for uid in details["dangling_requirement_uids"]]
    return "\n".join(lines + section("Requirements", aligned(requirements) or ["none"], style)) + "\n"


def _head(name: str, details: Report, facts: dict[str, str], style: Style) -> list[str]:
    lines = [style("strong", name) + (style(None, f"  {details['label']}") if details["label"] else "")]
    lines += (f"  {style('faint', f'{key:9}')}{style(None, value)}" for key, value in facts.items() if value)
    return lines + section("Description", _hanging("", details["description"] or ""), style)


def _source_facts(source: Report) -> dict[str, str]:
    where = f"{source['source_locator']}:{source['line']}" if source["line"] else source["source_locator"]
    pinned, current = source["pinned_revision"], source["current_revision"]
    if current is None:
        return {"source": f"{where} (no such file)", "pin": abbreviated(pinned)}
    whole = f" (the whole file counts: {source['whole_file_reason']})" if source["whole_file_reason"] else ""
    stale = "" if pinned == current else f" (stale: the file is now {abbreviated(current)})"
    return {"source": where + whole, "pin": abbreviated(pinned) + stale}


def _steps(details: Report) -> Iterator[str]:
    numbers = count(1)
    for phase in details["phases"]:
        for step in phase["steps"]:
            yield from _hanging(f"{next(numbers)}. ", step)
        for result in phase["results"]:
            yield from _hanging("   expect: ", result)


def _hanging(lead: str, text: str) -> Iterator[str]:
    for number, line in enumerate(text.rstrip("\n").split("\n") if text else ()):
        yield (" " * len(lead) if number else lead) + line
