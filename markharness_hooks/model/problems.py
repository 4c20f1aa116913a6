"""What is wrong with a file, before it is given a line number and becomes a finding."""

from collections.abc import Sequence
from typing import NamedTuple

# The keys and list positions that lead from the top of a document to one value.
Route = Sequence[str | int]


class Problem(NamedTuple):
    rule: str
    message: str
    help: str
    route: Route = ()
    # Whether it could change a verdict. A file with such a problem counts as absent.
    blocking: bool = False
    # Given instead of a route when the file does not parse.
    line: int = 0
    column: int = 0

    def under(self, step: str | int) -> "Problem":
        return self._replace(route=(step, *self.route))


class Unreadable(Exception):
    def __init__(self, rule: str, message: str, help: str, line: int = 1, column: int = 1) -> None:
        super().__init__(message)
        self.problem = Problem(rule, message, help, (), True, line, column)
