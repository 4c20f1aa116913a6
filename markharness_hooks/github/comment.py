"""The comment and the job summary: the Action's report as Markdown that fits a size limit."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from markharness_hooks import limits
from markharness_hooks.analysis.impact import Record
from markharness_hooks.checks import all_rules, rules_of
from markharness_hooks.formats.knowledge.paths import to_root
from markharness_hooks.github.event import Event
from markharness_hooks.model.errors import CannotCheck
from markharness_hooks.project.snapshot import Snapshot
from markharness_hooks.report.impact.markdown import Room, markdown_filters
from markharness_hooks.report.impact.view import View, impact_view
from markharness_hooks.report.markdown import Links
from markharness_hooks.report.templating import project_template, render_template
from markharness_hooks.text import counted

# In bytes, which are never fewer than GitHub's characters. Both leave room for a marker or a closing line.
_COMMENT_BYTES = limits.COMMENT_CHARACTERS - 1024
_SUMMARY_BYTES = limits.JOB_SUMMARY_BYTES - 4096

_LONGEST_LIST_TRIED = 4096
_SHOWN_BY_IMPACT = {rule.id for rule in all_rules().values() if rule.shown_by_impact}


class Texts(NamedTuple):
    comment: str
    summary: str
    template_problem: str | None = None


def texts_of(record: Record, event: Event, projects: Sequence[Snapshot] = (), template: str | None = None) -> Texts:
    """A template never costs the comment: if it fails, the built-in one is used."""
    links = Links(event.repository_url, record["head_commit"])
    view = _view(record, links)
    summary = f"the [job summary]({event.summary_url})" if event.summary_url else "the job summary"

    def rendered(override: str | None) -> Texts:
        return Texts(
            _fitted(view, links, override, _COMMENT_BYTES, summary),
            _fitted(view, links, override, _SUMMARY_BYTES, "the JSON report"),
        )

    try:
        # A template writes raw Markdown under the bot's name, which is not for strangers to do.
        return rendered(None if event.is_from_fork else _override(projects, template))
    except CannotCheck as problem:
        return rendered(None)._replace(
            template_problem=f"The built-in template was used: {problem.message}; {problem.help}."
        )


def _override(projects: Sequence[Snapshot], named: str | None) -> str | None:
    for project in projects:
        if path := to_root(project.root, named) if named else project.config.templates.get("comment"):
            return project_template(project, path)
    return None


def _fitted(view: View, links: Links, override: str | None, most_bytes: int, rest_is_in: str) -> str:
    def cut_to(length: int | None) -> str | None:
        room = Room(length)
        text = render_template("comment.md.j2", view, markdown_filters(links, room), override)
        if left_out := [counted(count, noun) for noun, count in room.left_out.items() if count]:
            text += f"\n> Left out to fit GitHub's limit: {', '.join(left_out)}. See {rest_is_in}.\n"
        return text if len(text.encode(errors="backslashreplace")) <= most_bytes else None

    fitting = cut_to(None) or _longest(cut_to)
    if fitting is None:
        raise CannotCheck(
            "the project's template gives nothing, or more than GitHub takes", "pass its lists through the `fit` filter"
        )
    return fitting


def _longest(cut_to: Callable[[int], str | None]) -> str | None:
    best, low, high = None, 0, _LONGEST_LIST_TRIED
    while low <= high:
        length = min((low + high) // 2, 4 * low + 16)  # Short lists are far cheaper to try.
        if text := cut_to(length):
            best, low = text, length + 1
        else:
            high = length - 1
    return best


def _view(record: Record, links: Links) -> View:
    view = impact_view(record["impacts"], links)
    findings, verification = record["findings"], record["verification"]
    others = [each for each in findings if not (record["impacts"] and each["rule"] in _SHOWN_BY_IMPACT)]
    errors = [each for each in others if each["severity"] == "error"]
    warnings = [each for each in others if each["severity"] == "warning"]
    # A requirement that changed with no case is among those to do already.
    untested = {each["path"] for each in view["to_do"] if not each["cases"]}
    warnings = [each for each in warnings if not (each["rule"] == "untested-requirement" and each["path"] in untested)]
    of_range = [each for each in warnings if each["rule"] in rules_of("alignment")]
    unverified = record["verification_error"] or (verification and verification["verdict"] == "FAIL")
    concerns = [
        *view["concerns"],
        *([counted(len(errors), "error")] if errors else []),
        *([counted(len(of_range), "warning")] if of_range else []),
        *(["verification did not pass"] if unverified else []),
    ]
    failures = sum(each["severity"] == "error" for each in findings)
    return view | {
        "outcome": "failed" if failures or unverified else "open" if concerns else "passed",
        "concerns": concerns or ([counted(failures, "error")] if failures else []),
        "touched": record["touched"],
        "unchecked": record.get("unchecked"),
        "errors": errors,
        "warnings": of_range,
        "file_warnings": [each for each in warnings if each["rule"] not in rules_of("alignment")],
        "verification": verification,
        "verification_error": record["verification_error"],
    }
