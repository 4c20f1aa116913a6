"""A progress bar for the rare run that a person has to wait for."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

_QUIET_SECONDS = 1.0
_REDRAW_SECONDS = 0.1
# pre-commit gives hooks a pseudo-terminal, so `isatty` alone would put the bar in its log.
_UNATTENDED = ("PRE_COMMIT", "GIT_INDEX_FILE", "CI")


def person_is_watching() -> bool:
    return sys.stderr.isatty() and not any(os.environ.get(name) for name in _UNATTENDED)


@contextmanager
def progress(label: str, total: int) -> Iterator[Callable[[int], None]]:
    """Yields a function that takes the number of steps just done."""
    if not person_is_watching():
        yield lambda _steps: None
        return
    next_draw = time.monotonic() + _QUIET_SECONDS
    done = 0
    draw: Callable[[int], None] | None = None

    def advance(steps: int) -> None:
        nonlocal done, draw, next_draw
        done += steps
        if time.monotonic() >= next_draw:
            draw = draw or bar.enter_context(_bar(label, total))
            draw(done)
            next_draw = time.monotonic() + _REDRAW_SECONDS

    with ExitStack() as bar:
        yield advance


@contextmanager
def _bar(label: str, total: int) -> Iterator[Callable[[int], None]]:
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, auto_refresh=False) as bar:
        task = bar.add_task(label, total=total)
        yield lambda done: bar.update(task, completed=done, refresh=True)
