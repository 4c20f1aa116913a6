"""Gives line numbers and source lines, by reading again only the files that are reported."""

from typing import TYPE_CHECKING

from markharness_hooks import limits
from markharness_hooks.formats.knowledge.entities import Entity
from markharness_hooks.git.objects import ObjectReader
from markharness_hooks.model.findings import Finding, Place
from markharness_hooks.model.problems import Problem, Route, Unreadable

if TYPE_CHECKING:
    from markharness_hooks.formats.knowledge.yaml_reader import Span

_POINTS_AT_KEY = ("unknown-key", "source-mismatch", "legacy-layout")
_EXCERPT_REACH = 100


class Places:
    def __init__(self, objects: ObjectReader) -> None:
        self._objects = objects
        self._oid = ""
        self._lines: list[str] = []
        self._spans: dict[tuple[str | int, ...], tuple[Span, Span]] = {}

    def of(self, entity: Entity, *route: str | int) -> Place:
        """The value at `route`, or the nearest one above it that exists."""
        return self._at_route(entity.path, entity.oid, route, at_key=False)

    def finding(self, path: str, oid: str | None, problem: Problem) -> Finding:
        if oid and problem.line:
            self._open(oid)
            place = self._at(path, problem.line, problem.column, 1)
        elif oid and problem.route:
            place = self._at_route(path, oid, problem.route, at_key=problem.rule in _POINTS_AT_KEY)
        else:
            place = Place(path, 1, 1)
        return Finding(problem.rule, problem.message, problem.help, place)

    def _at_route(self, path: str, oid: str, route: Route, at_key: bool) -> Place:
        self._open(oid)
        for length in range(len(route), 0, -1):
            if spans := self._spans.get(tuple(route[:length])):
                return self._at(path, *spans[0 if at_key else 1])
        return Place(path, 1, 1)

    def _at(self, path: str, line: int, column: int, width: int) -> Place:
        text = self._lines[line - 1] if line <= len(self._lines) else ""
        excerpt = text[: column + _EXCERPT_REACH] if text and "\0" not in text else None
        return Place(path, line, column, None, excerpt, width)

    def _open(self, oid: str) -> None:
        from markharness_hooks.formats.knowledge.yaml_errors import lines_of
        from markharness_hooks.formats.knowledge.yaml_reader import read_yaml, spans_of

        if oid == self._oid:
            return
        data = self._objects.read_each([oid], limits.YAML_BYTES)[0] or b""
        self._oid, self._lines = oid, lines_of(data)
        try:
            read_yaml(data)
            self._spans = spans_of(data)
        except Unreadable:
            self._spans = {}
