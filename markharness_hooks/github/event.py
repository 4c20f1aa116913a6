"""What GitHub tells a job: its variables, and the event that started it."""

import os
import re
from pathlib import Path
from typing import Any, NamedTuple

from markharness_hooks.github.untrusted import COMMIT, Nullable, read_json
from markharness_hooks.model.errors import CannotCheck
from markharness_hooks.text import quoted

_REPOSITORY = Nullable({"full_name": str})
_PAYLOADS: dict[str, dict[str, Any]] = {
    "pull_request": {
        "pull_request": {"number": int, "head": {"sha": COMMIT, "repo": _REPOSITORY}, "base": {"ref": str}}
    },
    "merge_group": {"merge_group": {"base_sha": COMMIT, "head_sha": COMMIT}},
    "push": {"ref": str, "before": COMMIT, "after": COMMIT, "repository": {"default_branch": str}},
    "workflow_run": {
        "workflow_run": {
            "id": int,
            "event": str,
            "head_sha": COMMIT,
            "head_branch": str,
            "head_repository": _REPOSITORY,
        }
    },
}
_ZEROS = re.compile("0+")


class Event(NamedTuple):
    """Outside a job, `name` is None."""

    name: str | None
    payload: dict[str, Any]
    repository: str
    server_url: str
    checked_out: str | None

    @classmethod
    def from_environment(cls) -> "Event":
        name, path = variable("GITHUB_EVENT_NAME"), variable("GITHUB_EVENT_PATH")
        if name and name not in _PAYLOADS:
            raise CannotCheck(
                f"the event {quoted(name)} is not supported",
                "run on `pull_request`, `merge_group` or `push`; to comment for forks, add a `workflow_run` workflow",
            )
        if name and not path:
            raise CannotCheck("`GITHUB_EVENT_PATH` is not set", "set it to the file that holds the event")
        remedy = f"point `GITHUB_EVENT_PATH` at the JSON of a `{name}` event"
        payload = read_json(Path(path), _PAYLOADS[name], "the event file", remedy) if name else {}
        server = variable("GITHUB_SERVER_URL").rstrip("/")
        return cls(name or None, payload, variable("GITHUB_REPOSITORY"), server, variable("GITHUB_SHA") or None)

    @property
    def pull_request(self) -> int | None:
        return self.payload["pull_request"]["number"] if self.name == "pull_request" else None

    @property
    def head(self) -> str | None:
        """The commit to judge. For a pull request that is never the synthetic merge."""
        match self.name:
            case "pull_request":
                return str(self.payload[self.name]["head"]["sha"])
            case "merge_group" | "workflow_run":
                return str(self.payload[self.name]["head_sha"])
            case "push":
                return commit_or_none(self.payload["after"])
        return None

    @property
    def is_from_fork(self) -> bool:
        if self.name != "pull_request":
            return False
        origin = self.payload["pull_request"]["head"]["repo"]
        return origin is None or origin["full_name"].lower() != self.repository.lower()

    @property
    def repository_url(self) -> str | None:
        return f"{self.server_url}/{self.repository}" if self.server_url and self.repository else None

    @property
    def summary_url(self) -> str | None:
        """The page of the run that judged the pull request."""
        run = self.payload["workflow_run"]["id"] if self.name == "workflow_run" else variable("GITHUB_RUN_ID")
        return f"{self.repository_url}/actions/runs/{run}" if self.repository_url and run else None


def variable(name: str) -> str:
    return os.environ.get(name, "").strip()


def commit_or_none(commit: str) -> str | None:
    """A push writes zeros for the side on which the branch does not exist."""
    return None if _ZEROS.fullmatch(commit) else commit
