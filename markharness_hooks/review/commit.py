"""Records trailers with `git commit`, which takes only what is staged and runs the user's hooks."""

import os
import subprocess
import tempfile
from collections.abc import Sequence
from typing import NamedTuple

from markharness_hooks.git.repository import Repository
from markharness_hooks.model.errors import Refused
from markharness_hooks.review.message import amended, default_subject, with_trailers
from markharness_hooks.review.survey import OpenPair
from markharness_hooks.runner.branch import Branch
from markharness_hooks.text import quoted

_EMPTY = (
    'GitHub\'s "Rebase and merge" drops an empty commit, and these trailers with it; '
    "merge in another way, or use `--amend` on a commit with content"
)
_PUSHED = "the amended commit had been pushed, so the next push needs `--force-with-lease`"


class Destination(NamedTuple):
    message: str | None
    amend: bool
    allow_empty: bool


def require_committable(branch: Branch, destination: Destination) -> list[str]:
    """Refuses what can be known to fail before anyone has read a pair. Returns warnings about the commit."""
    repository = branch.workspace.repository
    if operation := _stopped_operation(repository):
        raise Refused(
            f"a {operation} is waiting for its own commit",
            f"finish it with `git {operation} --continue`, then review; `--print` gives the lines now",
        )
    can_amend = any(commit.id == repository.head for commit in branch.range.commits)
    if destination.amend and not can_amend:
        raise Refused("this branch has no commit of its own to amend", "leave out `--amend`")
    if destination.amend and (line := _revivable_line(branch)):
        raise Refused(
            f"the last commit has a rejected trailer, which the staged files could bring to life: {quoted(line)}",
            "leave out `--amend`, or first remove the line with `git commit --amend --only`",
        )
    warnings = []
    if _would_be_empty(branch, destination.amend):
        if not destination.allow_empty:
            raise _empty_commit(destination.amend, can_amend)
        warnings.append(_EMPTY)
    if destination.amend and repository.ask("for-each-ref", "--count=1", "--contains=HEAD", "refs/remotes"):
        warnings.append(_PUSHED)
    return warnings


def commit(branch: Branch, pairs: Sequence[OpenPair], destination: Destination) -> bool:
    """Whether Git made the commit. If not, Git or a hook has said why."""
    repository = branch.workspace.repository
    if destination.amend:
        message = amended(_message_of_head(repository), branch, pairs)
    else:
        message = with_trailers(destination.message or default_subject(pairs), [each.line for each in pairs])
    options = ["--amend"] * destination.amend + ["--allow-empty"] * destination.allow_empty
    # A file, because hooks and signing programs may need standard input.
    with tempfile.TemporaryDirectory() as folder:
        with open(path := os.path.join(folder, "message"), "wb") as file:
            file.write(message.encode("utf-8", "surrogateescape"))
        return run_attached(repository, "commit", "--quiet", "--cleanup=verbatim", f"--file={path}", *options)


def run_attached(repository: Repository, *arguments: str) -> bool:
    """Runs Git on the user's own terminal."""
    done = subprocess.run(["git", *arguments], cwd=repository.top, env=repository.environment, check=False)
    return done.returncode == 0


def _stopped_operation(repository: Repository) -> str | None:
    def has(name: str) -> bool:
        return os.path.exists(os.path.join(repository.git_dir, name))

    # A rebase that stopped to `edit` has made its commit, and has no message waiting.
    if has("rebase-merge") and has("MERGE_MSG"):
        return "rebase"
    if has("rebase-apply"):
        return "am" if has("rebase-apply/applying") else "rebase"
    heads = {"merge": "MERGE_HEAD", "cherry-pick": "CHERRY_PICK_HEAD", "revert": "REVERT_HEAD"}
    return next(
        (operation for operation, head in heads.items() if repository.ask("rev-parse", "--verify", "--quiet", head)),
        None,
    )


def _revivable_line(branch: Branch) -> str | None:
    """An amend reads HEAD's trailers anew, and an unsealed one would then confirm text that nobody was shown."""
    if not branch.projects[0].files.uncommitted_paths:
        return None
    rejected = (each for project in branch.projects[0].all_projects for each in branch.ledger(project).rejected)
    trailers = (each.trailer for each in rejected if each.commit.id == branch.range.head)
    return next((trailer.text for trailer in trailers if not (trailer.seal or trailer.malformed)), None)


def _would_be_empty(branch: Branch, amend: bool) -> bool:
    repository = branch.workspace.repository
    if not amend:
        return not branch.projects[0].files.uncommitted_paths
    if repository.find_commit("HEAD^2"):
        return False
    parent = repository.find_commit("HEAD^") or repository.empty_tree
    return repository.ask("diff-index", "--cached", "--quiet", "--ita-invisible-in-index", parent, "--") is not None


def _empty_commit(amend: bool, can_amend: bool) -> Refused:
    if amend:
        return Refused("the amended commit would be empty", "add `--allow-empty` if that is meant")
    ways = "add `--amend` to put them in the last commit, " if can_amend else ""
    return Refused(
        "nothing is staged, so there is no commit to carry the trailers",
        f"{ways}stage a change with `git add`, or add `--allow-empty`",
    )


def _message_of_head(repository: Repository) -> str:
    """In the encoding that Git will expect back. Bytes that are not UTF-8 pass through untouched."""
    encoding = repository.setting("i18n.commitEncoding") or "UTF-8"
    output = repository.run("rev-list", "--max-count=1", f"--encoding={encoding}", "--format=%B", "HEAD", "--")
    return output.partition(b"\n")[2].decode("utf-8", "surrogateescape")
