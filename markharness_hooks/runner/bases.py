"""Chooses what a branch is compared with when nobody says."""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from markharness_hooks.git.repository import Repository
from markharness_hooks.model.errors import CannotCheck
from markharness_hooks.project.snapshot import Snapshot
from markharness_hooks.text import listed, quoted

_USUAL_NAMES = ("main", "master")


class Base(NamedTuple):
    """Without a commit, everything is new."""

    name: str | None
    commit: str | None


class Push(NamedTuple):
    """What pre-commit and prek tell a pre-push hook."""

    head: str
    previous: str | None
    branch: str | None
    remote: str | None
    remote_ref: str | None

    @classmethod
    def from_environment(cls) -> "Push | None":
        names = ("TO_REF", "FROM_REF", "LOCAL_BRANCH", "REMOTE_NAME", "REMOTE_BRANCH")
        to, previous, local, remote, remote_ref = (os.environ.get(f"PRE_COMMIT_{name}") or None for name in names)
        head = to or local  # A push that holds the root commit comes with neither end of the range.
        branch = local.removeprefix("refs/heads/") if local and local.startswith("refs/heads/") else local
        return cls(head, previous, branch, remote, remote_ref) if head else None


def default_base(repository: Repository, projects: Sequence[Snapshot], head: str) -> Base:
    found = next(_candidates(repository, projects, _branch_named(repository, head), None), None)
    if found:
        return found[1]
    if repository.head is None:
        return Base(None, None)
    raise _no_base()


def base_of_push(repository: Repository, projects: Sequence[Snapshot], push: Push, named: str | None) -> Base:
    """The branch that the push will merge into, so that the hook agrees with the pull request."""
    what_it_adds = Base(None, push.previous and repository.commit(push.previous))
    target = (push.remote_ref or "").removeprefix("refs/heads/")
    if named and target not in (named, named.partition("/")[2], named.removeprefix(f"{push.remote}/")):
        return Base(named, repository.commit(named))
    if named or not target:  # `pre-commit run --from-ref A --to-ref B` names no branch.
        return what_it_adds
    candidates = list(_candidates(repository, projects, _branch_named(repository, push.branch), push.remote))
    if any(name == target for name, _ in candidates) or (not candidates and _is_only_branch(repository, push, target)):
        tracked = repository.find_commit(f"refs/remotes/{push.remote}/{target}")
        # Pushed to a URL, pre-commit knows of no commit that the other side has.
        return Base(f"{push.remote}/{target}", tracked) if tracked and not push.previous else what_it_adds
    if not candidates:
        raise _no_base()
    return candidates[0][1]


def _is_only_branch(repository: Repository, push: Push, target: str) -> bool:
    """Whether the remote has no other branch, which a single-branch clone cannot know."""
    known = repository.run("for-each-ref", "--format=%(refname:lstrip=3)", f"refs/remotes/{push.remote}").split()
    fetches_all = "*" in (repository.setting(f"remote.{push.remote}.fetch") or "*")
    return fetches_all and {os.fsdecode(name) for name in known} <= {target, "HEAD"}


def _branch_named(repository: Repository, ref: str | None) -> str | None:
    return repository.branch() if ref == "HEAD" else ref and ref.removeprefix("refs/heads/")


def _candidates(
    repository: Repository, projects: Sequence[Snapshot], branch: str | None, remote: str | None
) -> Iterator[tuple[str, Base]]:
    """In order of preference, each with its branch's name on the remote."""
    remotes = list(dict.fromkeys(filter(None, (remote, "origin"))))

    def first_of(name: str, refs: list[str], origin: str) -> tuple[str, Base]:
        # A remote's own name may hold a slash.
        on_remote = next((name.removeprefix(f"{r}/") for r in remotes if name.startswith(f"{r}/")), name)
        for ref in refs:
            if commit := repository.find_commit(ref):
                return on_remote, Base(ref, commit)
        raise CannotCheck(
            f"{origin} is {quoted(name)}, which names no commit here",
            f"correct it, or {repository.fetch_advice(f'{remotes[0]}/{name}')}",
        )

    setting = f"branch.{branch}.markharnessBase"
    if branch and (stacked := repository.setting(setting)):
        yield first_of(stacked, [stacked, *(f"{r}/{stacked}" for r in remotes)], f"the Git setting {quoted(setting)}")
    configured = sorted({project.config.base for project in projects if project.config.base})
    if len(configured) > 1:
        raise CannotCheck(f"the projects set different bases: {listed(configured)}", "pass `--base REF` or `-d DIR`")
    for name in configured:
        yield first_of(name, [*(f"{r}/{name}" for r in remotes), name], "`base` in `hooks.yml`")
    if remote is None and branch and (tracked := repository.setting(f"branch.{branch}.remote")):
        remotes.insert(0, tracked)
    for each in remotes:
        ref = repository.ask("symbolic-ref", "--quiet", f"refs/remotes/{each}/HEAD")
        if ref and (commit := repository.find_commit(ref)):
            yield ref.removeprefix(f"refs/remotes/{each}/"), Base(ref.removeprefix("refs/remotes/"), commit)
    for folder in (*(f"refs/remotes/{each}/" for each in remotes), "refs/heads/"):
        for name in _USUAL_NAMES:
            if commit := repository.find_commit(folder + name):
                yield name, Base((folder + name).split("/", 2)[2], commit)


def _no_base() -> CannotCheck:
    return CannotCheck(
        "cannot tell which branch to compare with: this clone has no `main` or `master`",
        "get it with `git fetch origin main:refs/remotes/origin/main`; "
        "if it has another name, set `base:` in `.markharness/hooks.yml` or pass `--base REF`",
    )
