"""Turns the route to a value in a YAML file into its line, column and source text."""

from functools import cached_property

from markharness_hooks import limits
from markharness_hooks.formats.knowledge.yaml_errors import lines_of
from markharness_hooks.formats.knowledge.yaml_reader import Span, read_yaml, spans_of
from markharness_hooks.model.findings import Place
from markharness_hooks.model.problems import Problem, Route, Unreadable

_EXCERPT_REACH = 100


class Positions:
    def __init__(
        self, path: str, data: bytes, most_values: int = limits.YAML_VALUES, is_readable: bool = False
    ) -> None:
        """`is_readable` says that the file is known to parse, which saves parsing it once more."""
        self._is_readable = is_readable
        self._path = path
        self._data = data
        self._most_values = most_values
        self._lines = lines_of(data)

    def of_problem(self, problem: Problem, *, at_key: bool = False) -> Place:
        if problem.line:
            return self._place(problem.line, problem.column, 1)
        return self.of_route(problem.route, at_key=at_key)

    def of_route(self, route: Route, *, at_key: bool = False) -> Place:
        """The value at `route` or its key, or else the nearest one above it that exists."""
        steps = list(route)
        while steps and tuple(steps) not in self._spans:
            steps.pop()
        if not steps:
            return Place(self._path, 1, 1)
        key, value = self._spans[tuple(steps)]
        span = key if at_key else value
        return self._place(span.line, span.column, span.width)

    @cached_property
    def _spans(self) -> dict[tuple[str | int, ...], tuple[Span, Span]]:
        if not self._is_readable:
            try:
                read_yaml(self._data, self._most_values)
            except Unreadable:
                return {}
        return spans_of(self._data)

    def _place(self, line: int, column: int, width: int) -> Place:
        text = self._lines[line - 1] if line <= len(self._lines) else ""
        excerpt = None
        if text and "\0" not in text:
            excerpt = text[: column + _EXCERPT_REACH]
        return Place(self._path, line, column, excerpt=excerpt, width=width)
