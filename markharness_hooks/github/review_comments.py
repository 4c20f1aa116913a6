"""Review comments on the changed lines of whatever has open pairs."""

import re

from markharness_hooks.github.api import ApiError
from markharness_hooks.github.job import Log
from markharness_hooks.github.payloads import Anything, Comment
from markharness_hooks.github.pull_request import PullRequest, text_of
from markharness_hooks.github.subjects import MOST_REVIEW_COMMENTS, Subject, SubjectRenderer, subjects_of
from markharness_hooks.model.payloads.action import ActionReport, Anchor
from markharness_hooks.model.rules import Severity
from markharness_hooks.text import counted, listed

_MARKER = re.compile(r"<!-- .* (?P<key>[0-9a-f]{16}) -->\n")
_UNPROCESSABLE = 422


def keep_review_comments(pull: PullRequest, record: ActionReport, repository_url: str | None, log: Log) -> None:
    subjects = {subject.key: subject for subject in subjects_of(record["impacts"])}
    renderer = SubjectRenderer(repository_url)

    def body(key: str) -> str:
        return (pull.marker(key) + renderer.render(subjects.get(key, Subject(key, [], [])))).rstrip()

    existing = _existing(pull)
    bodies = {key: body(key) for key in existing}
    outdated = [key for key, comment in existing.items() if text_of(comment) != bodies[key]]
    still_open = {key for key, subject in subjects.items() if subject.open}
    anchors = {anchor["key"]: anchor for anchor in record["anchors"] if anchor["key"] in still_open - existing.keys()}
    room = max(0, MOST_REVIEW_COMMENTS - len(still_open & existing.keys()))
    new = list(anchors.values())[:room]
    if not (outdated or new) or pull.head() != record["head_commit"]:
        return
    for key in outdated:
        pull.api.change("PATCH", f"/pulls/comments/{existing[key]['id']}", {"body": bodies[key]})
    bodies |= {anchor["key"]: body(anchor["key"]) for anchor in new}
    review = {
        "commit_id": record["head_commit"],
        "event": "COMMENT",
        "body": f"Change Impact: open pairs in {counted(len(still_open), 'place')}.",
    }
    refused = _post(pull, review, new, bodies) if new else []
    log.remark(f"Review comments: {len(new) - len(refused)} posted, {len(outdated)} updated.")
    if refused:
        paths = listed(dict.fromkeys(anchor["path"] for anchor, _ in refused))
        _, error = refused[0]
        log.remark(f"Review comments were not posted on {paths}: {error}.", Severity.WARNING)


def _post(
    pull: PullRequest, review: dict[str, str], anchors: list[Anchor], bodies: dict[str, str]
) -> list[tuple[Anchor, ApiError]]:
    """Returns those that were refused. GitHub refuses a whole review for one line, and does not say for which."""
    comments = [
        {"path": anchor["path"], "side": anchor["side"], "line": anchor["line"], "body": bodies[anchor["key"]]}
        for anchor in anchors
    ]
    try:
        pull.api.create(
            f"/pulls/{pull.number}/reviews",
            {**review, "comments": comments},
            Anything,
            arrived=lambda: _existing(pull).get(anchors[0]["key"]),
        )
    except ApiError as error:
        if error.status != _UNPROCESSABLE:
            raise
        if len(anchors) == 1:
            return [(anchors[0], error)]
        half = len(anchors) // 2
        return _post(pull, review, anchors[:half], bodies) + _post(pull, review, anchors[half:], bodies)
    return []


def _existing(pull: PullRequest) -> dict[str, Comment]:
    found: dict[str, Comment] = {}
    for comment in pull.api.each(f"/pulls/{pull.number}/comments", Comment):
        marker = _MARKER.match(text_of(comment))
        if marker and pull.is_author_of(comment) and marker.group() == pull.marker(marker["key"]):
            found.setdefault(marker["key"], comment)
    return found
