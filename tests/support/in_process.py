"""Runs a command without starting Python again, for tests that run hundreds."""

import io
import os
from contextlib import chdir, redirect_stderr, redirect_stdout
from unittest import mock

from fixtures.repo import Result
from markharness_hooks.cli.main import main


def run_in_process(repo, *arguments, env=None, cwd=".", stdin=b""):
    out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", "backslashreplace", newline="\n") for _ in range(2))
    given = io.TextIOWrapper(io.BytesIO(stdin.encode() if isinstance(stdin, str) else stdin), "utf-8")
    environment = repo.env | {"MARKHARNESS_HOOKS_TRACEBACK": "1"} | (env or {})
    with mock.patch.dict(os.environ, environment, clear=True), chdir(repo.path / cwd):  # noqa: SIM117
        with redirect_stdout(out), redirect_stderr(err), mock.patch("sys.stdin", given):
            code = main([str(word) for word in arguments])
    return Result(code, *(stream.detach().getvalue().decode() for stream in (out, err)))


def quickened(repo):
    """From now on `repo.run` stays in this process."""
    repo.run = lambda *arguments, **options: run_in_process(repo, *arguments, **options)
    return repo
