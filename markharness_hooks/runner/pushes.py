"""What a hook is told about a push, by pre-commit or by Git itself, and the verdict on each pushed ref."""

import os
import re
import stat
import sys
import threading
from collections.abc import Callable, Sequence
from typing import NamedTuple

from markharness_hooks.checks.alignment.check import nothing_compared
from markharness_hooks.git.files import Files
from markharness_hooks.model.errors import CannotCheck
from markharness_hooks.model.findings import has_errors, judged
from markharness_hooks.model.verdict import Verdict
from markharness_hooks.runner.bases import Base, Push, base_of_push, choose_base
from markharness_hooks.runner.branch import Branch
from markharness_hooks.runner.workspace import NoProject, Workspace
from markharness_hooks.text import quoted, shell_quoted

# The local side is as the user typed it, and so may hold spaces.
_PUSHED_REF = re.compile(r"(.+) ([0-9a-f]{40,64}) (refs/\S+) ([0-9a-f]{40,64})")
# Git writes its list as soon as it has started the hook. A pipe that is silent for this long is something else.
_SECONDS_FOR_GIT = 1


class PushVerdict(NamedTuple):
    remote_ref: str | None
    verdict: Verdict
    # Set if a plain `review` would look at another range, and so might find nothing to confirm.
    review_command: str | None = None


def pushes_of_hook(remote: str | None) -> list[Push] | None:
    """None if this is no hook for a push or a range. `remote` is Git's first argument, if the hook passed it on."""
    push = _push_from_pre_commit()
    if push:
        return [push]
    text = _read_input() if remote is not None else _read_input_from_git()
    lines = text.splitlines()
    matches = [_PUSHED_REF.fullmatch(line) for line in lines]
    if remote is None and not (matches and all(matches)):
        return None
    pushes = []
    for line, match in zip(lines, matches, strict=True):
        if match is None:
            raise CannotCheck(
                f"standard input is not Git's list of pushed refs: {quoted(line)}",
                "pass `REMOTE` only in a pre-push hook; to name a base, use `--base REF`",
            )
        local_ref, head, remote_ref, previous = match.groups()
        if commit_or_none(head):
            pushes.append(Push(head, commit_or_none(previous), local_ref, remote, remote_ref))
    return pushes


def commit_or_none(commit: str) -> str | None:
    """A push writes zeros for the side on which the ref does not exist."""
    return commit if commit.strip("0") else None


def judge_pushes(
    workspace: Workspace, pushes: Sequence[Push], named_base: str | None, check: Callable[[Branch], Verdict]
) -> list[PushVerdict]:
    """Each pushed commit is judged, whatever is checked out. One that cannot be judged does not hide the others."""
    repository = workspace.repository
    verdicts = []
    ranges: set[tuple[str | None, str]] = set()
    for push in pushes:
        if push.remote_ref and repository.find_commit(push.head) is None:
            continue  # A tag can name a blob.
        try:
            head = repository.commit(push.head)
            projects = workspace.projects(Files.at(repository, head))
            base = base_of_push(repository, projects, push, named_base)
            if (base.commit, head) in ranges:
                continue
            ranges.add((base.commit, head))
            branch = Branch(workspace, projects, base, head)
            verdict = check(branch)
            review = _review_command(branch, push) if has_errors(verdict.findings) else None
            verdicts.append(PushVerdict(push.remote_ref, verdict, review))
        except NoProject:
            verdict = _nothing_compared(workspace, "the pushed commit holds no project", None)
            verdicts.append(PushVerdict(push.remote_ref, verdict))
        except CannotCheck as obstacle:
            if len(pushes) == 1:
                raise
            verdicts.append(PushVerdict(push.remote_ref, Verdict(list(obstacle.findings), None, obstacle)))
    if not verdicts:
        help = "if it does, give this command the hook's standard input (with lefthook, set `use_stdin: true`)"
        verdicts.append(PushVerdict(None, _nothing_compared(workspace, "the push adds no commit", help)))
    return verdicts


def _nothing_compared(workspace: Workspace, cause: str, help: str | None) -> Verdict:
    # A `gh-pages` branch has no project. Only a repository with no project anywhere is a mistake, and raises here.
    project = workspace.projects(workspace.files())[0]
    finding = nothing_compared(f"{cause}, so nothing was compared", help)
    return Verdict(judged([finding], project.config.rules))


def _review_command(branch: Branch, push: Push) -> str | None:
    span = branch.range
    command = "markharness-hooks review"
    is_same_base = span.base is None or span.base == _plain_base(branch, push).commit
    if not is_same_base:
        command += f" --base {shell_quoted(span.base_name or str(span.base))}"
    if span.head == branch.workspace.repository.head:
        return None if is_same_base else command
    ref = push.local_ref or push.head
    if ref.startswith("refs/heads/"):
        return f"git switch {shell_quoted(ref.removeprefix('refs/heads/'))} && {command}"
    return f"git switch --detach {shell_quoted(ref)} && {command}"


def _plain_base(branch: Branch, push: Push) -> Base:
    try:
        return choose_base(branch.workspace.repository, branch.projects, None, push.local_ref or push.head)
    except CannotCheck:
        return Base(None, None)


def _push_from_pre_commit() -> Push | None:
    """prek sets the same variables."""

    def variable(name: str) -> str | None:
        return os.environ.get(f"PRE_COMMIT_{name}") or None

    # A push that holds the root commit comes with neither end of the range.
    head = variable("TO_REF") or variable("LOCAL_BRANCH")
    if head is None:
        return None
    local_ref = variable("LOCAL_BRANCH") or head
    return Push(head, variable("FROM_REF"), local_ref, variable("REMOTE_NAME"), variable("REMOTE_BRANCH"))


def _read_input() -> str:
    if sys.stdin is None or sys.stdin.isatty():
        return ""
    return os.fsdecode(sys.stdin.buffer.read())


def _read_input_from_git() -> str:
    """For a hook that passes no arguments on. Other callers keep their input, and are never waited for."""
    if "GIT_EXEC_PATH" not in os.environ or not _input_is_pipe():
        return ""
    chunks: list[bytes] = []

    def read() -> None:
        while chunk := os.read(0, 65536):
            chunks.append(chunk)

    reader = threading.Thread(target=read, daemon=True)
    reader.start()
    reader.join(_SECONDS_FOR_GIT)
    if chunks:
        reader.join()
    return os.fsdecode(b"".join(chunks))


def _input_is_pipe() -> bool:
    try:
        mode = os.fstat(0).st_mode
    except OSError:
        return False
    return stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode)
