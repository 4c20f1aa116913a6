"""Gets commits from `origin` into a job's clone, which by default holds only one. No ref changes."""

import base64
import re

from markharness_hooks.git.program import failure
from markharness_hooks.git.repository import Repository
from markharness_hooks.github.untrusted import COMMIT
from markharness_hooks.model.errors import CannotCheck
from markharness_hooks.text import quoted

_FETCH = ("fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-auto-gc", "--no-write-fetch-head")
_FIRST_DEPTH = "--depth=64"
_FURTHER_DEPTHS = ("--deepen=64", "--deepen=1024", "--unshallow")
_SET_DEPTH = "set `fetch-depth: 0` on actions/checkout, or give the job `contents: read`"


class Remote:
    def __init__(self, repository: Repository, server_url: str, token: str) -> None:
        self._repository = repository
        self._wanted: list[str] = []
        self._depths = iter(_FURTHER_DEPTHS)
        repository.environment.setdefault("GIT_HTTP_LOW_SPEED_LIMIT", "1")
        repository.environment.setdefault("GIT_HTTP_LOW_SPEED_TIME", "120")
        if token and re.match("https?://", server_url):
            self._log_in(server_url, token)

    def find(self, name: str) -> str:
        """The commit that a branch, a tag or a full id names, which `fetch` may still have to get."""
        if COMMIT.fullmatch(name):
            return name
        if found := self._repository.find_commit(f"refs/remotes/origin/{name}"):
            return found
        branch = name.removeprefix("origin/")
        refs = (f"refs/heads/{branch}", f"refs/tags/{name}^{{}}", f"refs/tags/{name}")
        if found := self._repository.find_commit(name):
            return found
        rows = self._ask("ls-remote", "origin", *refs).splitlines()
        listed = {ref: commit for commit, _, ref in (row.partition("\t") for row in rows)}
        for ref in refs:
            if ref in listed:
                return listed[ref]
        raise CannotCheck(f"`origin` has no branch or tag {quoted(name)}", "name one in the `base` input")

    def fetch(self, commit: str) -> None:
        if self._repository.find_commit(commit) is None:
            self._ask(*_FETCH, *([_FIRST_DEPTH] if self._repository.is_shallow else []), "origin", commit)
        self._wanted.append(commit)

    def deepen(self) -> bool:
        """Gets more of the history of what was fetched. False once there is no more to get."""
        depth = next(self._depths, None) if self._repository.is_shallow and self._wanted else None
        if depth:
            self._ask(*_FETCH, depth, "origin", *self._wanted)
        return depth is not None

    def _ask(self, *arguments: str) -> str:
        answer = self._repository.attempt(*arguments)
        if answer.returncode:
            raise failure(answer.stderr, "this clone lacks history that could not be fetched", _SET_DEPTH)
        self._repository.is_shallow = self._repository.ask("rev-parse", "--is-shallow-repository") == "true"
        return answer.stdout.decode("utf-8", "replace")

    def _log_in(self, server_url: str, token: str) -> None:
        """Through the environment, so that the token is in no file and on no command line.

        It also serves the blobs that a sparse checkout fetches on use. A second header would be refused.
        """
        kept = self._repository.ask("config", "--get-urlmatch", "http.extraheader", f"{server_url}/") or ""
        if kept.lower().startswith("authorization:"):
            return
        login = base64.b64encode(f"x-access-token:{token}".encode(errors="replace")).decode()
        environment = self._repository.environment
        # After a redirect, Git would send the header to the new host.
        for key, value in (("extraheader", f"Authorization: Basic {login}"), ("followRedirects", "false")):
            index = int(environment.get("GIT_CONFIG_COUNT") or 0)
            environment[f"GIT_CONFIG_KEY_{index}"] = f"http.{server_url}/.{key}"
            environment[f"GIT_CONFIG_VALUE_{index}"] = value
            environment["GIT_CONFIG_COUNT"] = str(index + 1)
