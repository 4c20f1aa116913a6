"""Keeps exactly one comment on a pull request."""

from typing import Any

from markharness_hooks.github.pull_request import COMMENT, PullRequest, text_of
from markharness_hooks.text import quoted

_UNTOUCHED = "### ✅ Change Impact\n\nThis pull request no longer touches a requirement, test case or pinned source."


class OtherLogin(Exception):
    """The comment was made, but the next run will not find it."""


def keep_comment(pull: PullRequest, text: str | None) -> str:
    """Without a text, no comment is made. Returns a line for the log."""
    path, marker = f"/issues/{pull.number}/comments", pull.marker()
    body = (marker + (text or _UNTOUCHED)).rstrip()

    def existing() -> list[dict[str, Any]]:
        return [each for each in pull.own(path) if text_of(each).startswith(marker)]

    found = existing()
    if not found and text is None:
        return "No comment: this pull request touches no knowledge."
    if pull.has_moved_on():
        return "No comment: the pull request has a newer head, whose run will write it."
    if found and _edited(pull, found, body):
        return "The comment is up to date." if text_of(found[0]) == body else "Updated the comment."
    made = pull.api.create(path, {"body": body}, COMMENT, arrived=lambda: next(iter(existing()), None))
    if made["user"] and not pull.is_own(made):
        author = quoted(made["user"]["login"])
        raise OtherLogin(f"The comment was posted as {author}. Set the `login` input to that, or each run adds one.")
    return "Posted the comment."


def _edited(pull: PullRequest, found: list[dict[str, Any]], body: str) -> bool:
    first, *doubles = found
    for double in doubles:  # Two runs for one head can both find no comment.
        pull.api.change("DELETE", f"/issues/comments/{double['id']}")
    return text_of(first) == body or pull.api.change("PATCH", f"/issues/comments/{first['id']}", {"body": body})
