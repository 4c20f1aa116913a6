"""One pull request on GitHub, and which of its comments are ours."""

from typing import Any, NamedTuple
from urllib.parse import quote

from markharness_hooks.github.api import Api
from markharness_hooks.github.event import Event
from markharness_hooks.github.untrusted import Nullable
from markharness_hooks.text import shortened

COMMENT = {"id": int, "user": Nullable({"login": str}), "body": Nullable(str)}


class PullRequest(NamedTuple):
    api: Api
    number: int
    head: str
    login: str
    # Runs for different directories keep comments of their own.
    directory: str

    def marker(self, subject: str = "") -> str:
        words = ("markharness-hooks", shortened(quote(self.directory, errors="replace"), 500), subject)
        return f"<!-- {' '.join(filter(None, words))} -->\n"

    def own(self, path: str) -> list[dict[str, Any]]:
        """Anyone can paste a marker, and a token may edit anyone's comment."""
        return [each for each in self.api.each(path, COMMENT) if each["body"] and self.is_own(each)]

    def is_own(self, comment: dict[str, Any]) -> bool:
        return comment["user"] is not None and comment["user"]["login"].lower() == self.login.lower()

    def has_moved_on(self) -> bool:
        return bool(self.api.get(f"/pulls/{self.number}", {"head": {"sha": str}})["head"]["sha"] != self.head)


def text_of(comment: dict[str, Any]) -> str:
    """GitHub trims a body, and its editor saves CRLF."""
    return str(comment["body"]).replace("\r\n", "\n").rstrip()


def numbers_for_run(api: Api, event: Event) -> list[int]:
    """The open pull requests whose head is the one that a workflow ran on. The event lists none from a fork."""
    run = event.payload["workflow_run"]
    if run["head_repository"] is None:
        return []
    owner = run["head_repository"]["full_name"].partition("/")[0]
    shape = {"number": int, "head": {"sha": str, "repo": Nullable({"full_name": str})}}
    found = api.each("/pulls", shape, state="open", head=f"{owner}:{run['head_branch']}")
    return [each["number"] for each in found if each["head"] == {"sha": event.head, "repo": run["head_repository"]}]
