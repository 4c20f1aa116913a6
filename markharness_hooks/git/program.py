"""Starting `git`, and wording its failures."""

import subprocess
from contextlib import suppress

from markharness_hooks.model.errors import CannotCheck
from markharness_hooks.text import collapsed, shortened

FETCH_HELP = (
    "if this is a partial clone, make its remote reachable and run the command again; "
    "otherwise look for damage with `git fsck`"
)
_LARGE_PIPE_BYTES = 1024 * 1024


def start_git(
    arguments: list[str],
    directory: str,
    environment: dict[str, str],
    stderr: int = subprocess.PIPE,
    pipe_bytes: int = -1,
) -> subprocess.Popen[bytes]:
    pipe = subprocess.PIPE
    try:
        return subprocess.Popen(
            ["git", *arguments],
            cwd=directory,
            env=environment,
            stdin=pipe,
            stdout=pipe,
            stderr=stderr,
            pipesize=pipe_bytes,
        )
    except OSError as error:
        raise CannotCheck(f"cannot start `git`: {error.strerror}", "install Git and put it on PATH") from error


def start_git_in_background(
    arguments: list[str], directory: str, environment: dict[str, str]
) -> subprocess.Popen[bytes]:
    """Git would stop as soon as the usual small pipe is full. The system may refuse a larger one."""
    environment = environment | {"GIT_FLUSH": "0"}  # Else it writes each commit by itself.
    with suppress(CannotCheck):
        return start_git(arguments, directory, environment, pipe_bytes=_LARGE_PIPE_BYTES)
    return start_git(arguments, directory, environment)


def run_git(
    arguments: list[str], directory: str, environment: dict[str, str], stdin: bytes = b""
) -> subprocess.CompletedProcess[bytes]:
    with start_git(arguments, directory, environment) as process:
        return finished(process, stdin)


def finished(process: subprocess.Popen[bytes], stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    stdout, stderr = process.communicate(stdin)
    return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)


def output_of(answer: subprocess.CompletedProcess[bytes]) -> bytes:
    if answer.returncode:
        raise failure(answer.stderr, f"`git {answer.args[1]}` failed")
    return answer.stdout


def failure(stderr: bytes, what: str, help: str = FETCH_HELP) -> CannotCheck:
    git_message = collapsed(stderr[-2000:].decode("utf-8", "replace")).removeprefix("fatal: ")
    if "safe.directory" in git_message:
        help = "if you trust this checkout, run the `git config` command that Git names"
    if not git_message:
        return CannotCheck(what, help)
    return CannotCheck(f"{what}: {shortened(git_message, 500)}", help)
