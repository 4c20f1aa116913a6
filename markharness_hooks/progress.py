"""A progress bar for the rare run that a person has to wait for."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from markharness_hooks.terminal import person_is_watching

_QUIET_SECONDS = 1.0
_REDRAW_SECONDS = 0.1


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
