"""Times whole processes against the floor, and weighs them."""

import shutil
import subprocess
import sys
import time
import venv
from contextlib import suppress
from pathlib import Path

_PATIENCE_SECONDS = 120


class GaveUp(Exception):
    """Carries the floors that had passed."""


def installed(folder, *requirements):
    """The `bin` of an environment of its own."""
    if not Path(folder, "bin", "python").exists():
        venv.create(folder, with_pip=True)
    shutil.rmtree("build/lib", ignore_errors=True)  # setuptools would ship the modules of an earlier build too.
    subprocess.run([f"{folder}/bin/python", "-m", "pip", "install", "--quiet", *requirements], check=True)
    return Path(folder, "bin").resolve()


class Stopwatch:
    def __init__(self, python):
        self._floor = [python, "-c", "import pygit2"]
        self.floor_seconds = []

    def floors(self, repo, *commands):
        """The time of the commands together, over that of the floor just before and after them."""
        before = self._seconds(repo, self._floor)
        try:
            seconds = sum(self._seconds(repo, command) for command in commands)
        except subprocess.TimeoutExpired:
            raise GaveUp(_PATIENCE_SECONDS / before) from None
        self.floor_seconds += [before, self._seconds(repo, self._floor)]
        return 2 * seconds / sum(self.floor_seconds[-2:])

    @staticmethod
    def _seconds(repo, command):
        start = time.perf_counter()
        done = subprocess.run(command, cwd=repo.path, env=repo.env, capture_output=True, timeout=_PATIENCE_SECONDS)
        seconds = time.perf_counter() - start
        if done.returncode:
            sys.exit(f"{command[:3]} failed:\n{(done.stdout + done.stderr)[-2000:].decode(errors='replace')}")
        return seconds


def peak_mebibytes(repo, command):
    """Of the process and all its children together, as proportional set size. Needs Linux."""
    peak = 0
    with subprocess.Popen(command, cwd=repo.path, env=repo.env, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, _kibibytes(process.pid))
            time.sleep(0.05)
    return peak // 1024


def _kibibytes(pid):
    with suppress(OSError, IndexError):
        own = int(Path(f"/proc/{pid}/smaps_rollup").read_text().split("\nPss:")[1].split()[0])
        tasks = Path(f"/proc/{pid}/task").glob("*/children")
        return own + sum(_kibibytes(child) for task in tasks for child in task.read_text().split())
    return 0
