"""Times whole processes against the floor, and weighs them."""

import os
import resource
import shutil
import signal
import subprocess
import tempfile
import threading
import time
import venv
from contextlib import suppress
from pathlib import Path
from statistics import median
from typing import NamedTuple

PATIENCE_SECONDS = 120
_WEIGH_EVERY_SECONDS = 0.05


class Failed(Exception):
    """A command gave another exit code than its shape expects, so its time means nothing."""


class Timing(NamedTuple):
    seconds: float
    processor_seconds: float
    floors: float
    processor_floors: float
    mebibytes: float
    gave_up: bool


class _Run(NamedTuple):
    seconds: float
    processor_seconds: float
    mebibytes: float
    gave_up: bool


def median_timing(timings):
    return Timing(*map(median, zip(*timings, strict=True)))


def installed(folder, *requirements):
    """The `bin` of an environment of its own."""
    if not Path(folder, "bin", "python").exists():
        # The latest pip, as in pre-commit's environments. An old one writes a script that starts more slowly.
        venv.create(folder, with_pip=True, upgrade_deps=True)
    shutil.rmtree("build/lib", ignore_errors=True)  # setuptools would ship the modules of an earlier build too.
    subprocess.run([f"{folder}/bin/python", "-m", "pip", "install", "--quiet", *requirements], check=True)
    return Path(folder, "bin").resolve()


class Stopwatch:
    def __init__(self, scripts, folder, rounds):
        self.program = scripts / "markharness-hooks"
        self.python = scripts / "python"
        self.folder = folder
        self.rounds = rounds
        self.floor_seconds = []

    def time(self, repo, *arguments, **options):
        """One run of markharness-hooks."""
        return self.time_commands(repo, [[self.program, *arguments]], **options)

    def repeat(self, repo, *arguments, most_rounds=3, **options):
        """The median of several runs of a slow command that leaves nothing behind."""
        return median_timing(self.time(repo, *arguments, **options) for _ in range(min(self.rounds, most_rounds)))

    def warm_up(self, repo, *arguments, **options):
        _run(repo, [self.program, *arguments], **options)

    def time_commands(self, repo, commands, **options):
        """The commands together, against the floor just before and after them."""
        floor = [self.python, "-c", "import pygit2"]
        before = _run(repo, floor)
        runs = [_run(repo, command, **options) for command in commands]
        after = _run(repo, floor)
        self.floor_seconds += [before.seconds, after.seconds]
        seconds = sum(run.seconds for run in runs)
        processor_seconds = sum(run.processor_seconds for run in runs)
        return Timing(
            seconds,
            processor_seconds,
            floors=2 * seconds / (before.seconds + after.seconds),
            processor_floors=2 * processor_seconds / (before.processor_seconds + after.processor_seconds),
            mebibytes=max(run.mebibytes for run in runs),
            gave_up=any(run.gave_up for run in runs),
        )


def _run(repo, command, *, env=None, exit_codes=(0,), says="", weigh=False):
    """`says` must be in the output. `weigh` samples memory, which slows a short run a little."""
    with tempfile.TemporaryFile() as output:
        streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
        processor_start, start = _processor_seconds(), time.perf_counter()
        process = subprocess.Popen(command, cwd=repo.path, env=repo.env | (env or {}), process_group=0, **streams)
        watcher = _Watcher(process.pid, weigh)
        watcher.start()
        try:
            code = process.wait()
            seconds = time.perf_counter() - start
        finally:
            watcher.finished.set()
            if process.returncode is None:
                os.killpg(process.pid, signal.SIGKILL)
        output.seek(0)
        text = output.read().decode(errors="replace")
    if not watcher.gave_up and (code not in exit_codes or says not in text or "internal error" in text):
        raise Failed(f"`{' '.join(map(str, command[1:4]))}` exited {code}: {text[-600:]}")
    return _Run(seconds, _processor_seconds() - processor_start, watcher.peak_kibibytes / 1024, watcher.gave_up)


class _Watcher(threading.Thread):
    """Samples the memory of a process and its children, and stops them when they take too long."""

    def __init__(self, pid, weigh):
        super().__init__(daemon=True)
        self._pid = pid
        self._interval = _WEIGH_EVERY_SECONDS if weigh else PATIENCE_SECONDS
        self.finished = threading.Event()
        self.peak_kibibytes = 0
        self.gave_up = False

    def run(self):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not self.finished.wait(self._interval):
            self.peak_kibibytes = max(self.peak_kibibytes, _kibibytes(self._pid))
            if time.monotonic() >= deadline:
                self.gave_up = True
                os.killpg(self._pid, signal.SIGKILL)
                return


def _processor_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _kibibytes(pid):
    """Proportional set size. Needs Linux."""
    with suppress(OSError, IndexError):
        own = int(Path(f"/proc/{pid}/smaps_rollup").read_text().split("\nPss:")[1].split()[0])
        tasks = Path(f"/proc/{pid}/task").glob("*/children")
        return own + sum(_kibibytes(child) for task in tasks for child in task.read_text().split())
    return 0
