"""One pull request on GitHub, on which we keep exactly one comment."""

import posixpath
from typing import NamedTuple
from urllib.parse import quote

from markharness_hooks.github.api import Api
from markharness_hooks.github.checklist import Checklist
from markharness_hooks.github.payloads import Comment, PullHead
from markharness_hooks.text import quoted, shortened


class OtherLogin(Exception):
    """The comment was made, but the next run will not find it."""


class PullRequest(NamedTuple):
    api: Api
    number: int
    login: str
    # Runs for different directories keep comments of their own.
    directory: str | None

    def head(self) -> str:
        return self.api.get(f"/pulls/{self.number}", PullHead)["head"]["sha"]

    def marker(self, subject: str = "") -> str:
        words = ["markharness-hooks"]
        if self.directory:
            words.append(shortened(quote(posixpath.normpath(self.directory), errors="replace"), 500))
        if subject:
            words.append(subject)
        return f"<!-- {' '.join(words)} -->\n"

    def is_author_of(self, comment: Comment) -> bool:
        user = comment.get("user")
        return user is not None and user["login"].lower() == self.login.lower()

    def is_our_comment(self, comment: Comment) -> bool:
        """Anyone can paste a marker, and a token may edit anyone's comment."""
        return self.is_author_of(comment) and text_of(comment).startswith(self.marker())

    def find_comments(self) -> list[Comment]:
        """Ours. There are several only if two runs for one head both found none."""
        return list(filter(self.is_our_comment, self.api.each(f"/issues/{self.number}/comments", Comment)))

    def write_comment(self, text: str, existing: list[Comment]) -> str:
        """Returns a line for the log."""
        body = (self.marker() + text).rstrip()
        if existing:
            first, *duplicates = existing
            for duplicate in duplicates:
                self.api.change("DELETE", f"/issues/comments/{duplicate['id']}")
            if text_of(first) == body:
                return "The comment is up to date."
            if self.api.change("PATCH", f"/issues/comments/{first['id']}", {"body": body}):
                return "Updated the comment."
        path = f"/issues/{self.number}/comments"
        made = self.api.create(path, {"body": body}, Comment, arrived=lambda: next(iter(self.find_comments()), None))
        user = made.get("user")
        if user and not self.is_author_of(made):
            raise OtherLogin(
                f"The comment was posted as {quoted(user['login'])}. "
                "Set the `login` input to that, or each run adds one."
            )
        return "Posted the comment."


def text_of(comment: Comment) -> str:
    """GitHub trims a body, and its editor saves CRLF."""
    return (comment.get("body") or "").replace("\r\n", "\n").rstrip()


def checklist_of(our_comments: list[Comment]) -> Checklist:
    """The text of the one that is kept, below its marker."""
    if not our_comments:
        return Checklist("")
    _, _, text = text_of(our_comments[0]).partition("\n")
    return Checklist(text)
