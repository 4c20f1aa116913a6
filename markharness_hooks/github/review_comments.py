"""Review comments on the changed lines of whatever has open pairs."""

import re
from typing import Any

from markharness_hooks.analysis.impact import Record
from markharness_hooks.github.pull_request import PullRequest, text_of
from markharness_hooks.github.subjects import MOST_REVIEW_COMMENTS, Subject, subjects_of
from markharness_hooks.report.impact.markdown import Room, markdown_filters
from markharness_hooks.report.markdown import Links
from markharness_hooks.report.templating import render_template
from markharness_hooks.text import counted

_MOST_PAIRS = 10
_KEY = re.compile(r"<!-- .* ([0-9a-f]{16}) -->\n")


def keep_review_comments(pull: PullRequest, record: Record, repository_url: str | None) -> str | None:
    """Returns a line for the log, if anything was written."""
    subjects = {subject.key: subject for subject in subjects_of(record["impacts"])}
    # Without a head there are no links to files, which would change the text on every push.
    filters = markdown_filters(Links(repository_url), Room())

    def body(key: str) -> str:
        context = subjects.get(key, Subject(key, [], []))._asdict() | {"most": _MOST_PAIRS}
        return (pull.marker(key) + render_template("review_comment.md.j2", context, filters)).rstrip()

    existing = _existing(pull)
    edits = {each["id"]: text for key, each in existing.items() if (text := body(key)) != text_of(each)}
    still_open = {key for key, subject in subjects.items() if subject.open}
    anchors = {each["key"]: each for each in record["anchors"] if each["key"] in still_open - existing.keys()}
    new = list(anchors.values())[: max(0, MOST_REVIEW_COMMENTS - len(still_open & existing.keys()))]
    if not (edits or new) or pull.has_moved_on():
        return None
    for comment_id, text in edits.items():
        pull.api.change("PATCH", f"/pulls/comments/{comment_id}", {"body": text})
    if new:
        review = {
            "commit_id": pull.head,
            "event": "COMMENT",
            "body": f"Change Impact: open pairs in {counted(len(still_open), 'place')}.",
            "comments": [
                {name: each[name] for name in ("path", "side", "line")} | {"body": body(each["key"])} for each in new
            ],
        }
        path = f"/pulls/{pull.number}/reviews"
        pull.api.create(path, review, {}, arrived=lambda: _existing(pull).get(new[0]["key"]))
    return f"Review comments: {len(new)} posted, {len(edits)} updated."


def _existing(pull: PullRequest) -> dict[str, dict[str, Any]]:
    found: dict[str, dict[str, Any]] = {}
    for comment in pull.own(f"/pulls/{pull.number}/comments"):
        if (marker := _KEY.match(text_of(comment))) and marker[0] == pull.marker(marker[1]):
            found.setdefault(marker[1], comment)
    return found
