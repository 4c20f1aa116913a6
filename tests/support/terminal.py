"""Runs a command on a pseudo-terminal."""

import os
import re
import select
import subprocess

from fixtures.repo import Result

END_OF_INPUT = "\x04"
_PROMPT = re.compile(rb"\? (\x1b\[0m)?$")
_PATIENCE_SECONDS = 120


def on_a_terminal(repo, *command, keys=(), columns=100, env=None):
    """Types one of `keys` at each prompt, and must use them all. `out` is all that the terminal showed."""
    import pty
    import termios

    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (50, columns))
    env = {k: v for k, v in repo.env.items() if k not in ("COLUMNS", "LINES")} | {"TERM": "xterm"} | (env or {})
    shown, keys = b"", list(keys)
    with subprocess.Popen(command, cwd=repo.path, env=env, stdin=theirs, stdout=theirs, stderr=theirs) as process:
        os.close(theirs)
        try:
            while piece := _read(ours):
                shown += piece
                if _PROMPT.search(shown):
                    assert keys, shown.decode()
                    key = keys.pop(0)
                    os.write(ours, (key if key == END_OF_INPUT else f"{key}\n").encode())
        finally:
            os.close(ours)
    assert keys == [], shown.decode()
    return Result(process.returncode, shown.decode(), "")


def _read(terminal):
    assert select.select([terminal], [], [], _PATIENCE_SECONDS)[0], "neither a prompt nor an exit"
    try:
        return os.read(terminal, 65536)
    except OSError:
        return b""  # Linux's way of saying that the other end has closed.
