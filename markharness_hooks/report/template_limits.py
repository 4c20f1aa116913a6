"""Stops a project's template that would run for ever or fill the memory. Jinja's sandbox limits neither."""

from collections.abc import Iterable, Iterator, Sized
from time import process_time
from typing import Any

from jinja2 import nodes, pass_context
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment

from markharness_hooks import limits

_LOOP_FILTER = "_within_time"
_LARGEST_POWER_BITS = 10_000
_ROWS_PER_SECOND = 500


class OverLimit(Exception):
    """The message completes a sentence that starts with the template's name."""


class LimitedEnvironment(ImmutableSandboxedEnvironment):
    """Looks at the clock in every loop and call, and at the size wherever text is joined or multiplied."""

    intercepted_binops = frozenset({"*", "**"})

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._start = process_time()
        self._seconds: float = limits.TEMPLATE_SECONDS
        self.filters[_LOOP_FILTER] = self._within_time
        self.concat = _joined  # type: ignore[method-assign]

    def allow_for(self, row_count: int) -> None:
        """A very large report takes its time with any template."""
        self._seconds = limits.TEMPLATE_SECONDS + row_count // _ROWS_PER_SECOND

    def compile(self, source: Any, name: str | None = None, filename: str | None = None) -> Any:  # type: ignore[override]
        tree = self.parse(source, name, filename)
        for loop in list(tree.find_all(nodes.For)):
            loop.iter = nodes.Filter(loop.iter, _LOOP_FILTER, [], [], None, None, lineno=loop.lineno)
        return super().compile(tree.set_environment(self), name, filename)  # type: ignore[call-overload]

    def call(self, context: Context, function: Any, /, *arguments: Any, **keywords: Any) -> Any:
        self._check_time()
        return super().call(context, function, *arguments, **keywords)

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        for repeated, times in ((left, right), (right, left)):
            if operator == "*" and isinstance(repeated, Sized) and isinstance(times, int):
                _check_size(len(repeated) * times)
        is_power_of_integers = operator == "**" and isinstance(left, int) and isinstance(right, int)
        if is_power_of_integers and left.bit_length() * right > _LARGEST_POWER_BITS:
            raise OverLimit("computes a number that is too large")
        return super().call_binop(context, operator, left, right)

    @pass_context  # Keeps Jinja from running the filter while it compiles.
    def _within_time(self, _: Context, items: Iterable[Any]) -> Iterator[Any]:
        for item in items:
            self._check_time()
            yield item

    def _check_time(self) -> None:
        if process_time() - self._start > self._seconds:
            raise OverLimit(f"runs for more than {self._seconds} seconds")


def _joined(pieces: Iterable[str]) -> str:
    kept = []
    size = 0
    for piece in pieces:
        size += len(piece)
        _check_size(size)
        kept.append(piece)
    return "".join(kept)


def _check_size(characters: int) -> None:
    if characters > limits.TEMPLATE_OUTPUT_CHARACTERS:
        raise OverLimit(f"makes a text of more than {limits.TEMPLATE_OUTPUT_CHARACTERS:,} characters")
