"""What a test report says about one test, whichever runner wrote it."""

from collections.abc import Iterable
from enum import Enum
from typing import NamedTuple

CASE_UID_NAME = "markharness.case_uid"
CASE_TAG_PREFIX = "@case:"
TITLE_SEPARATOR = " › "


class Outcome(Enum):
    """From best to worst. `SKIPPED` is any test that proved nothing, an expected failure included."""

    PASSED = "passed"
    FLAKY = "flaky"
    SKIPPED = "skipped"
    FAILED = "failed"


_BEST_FIRST = tuple(Outcome)


def worst(outcomes: Iterable[Outcome]) -> Outcome:
    return max(outcomes, key=_BEST_FIRST.index)


class ReportedTest(NamedTuple):
    """One test. `container` and `name` are its identity, the same in Playwright's JSON and JUnit."""

    container: str  # the file, or the JUnit class name
    name: str  # the title path, or the JUnit name
    case_uids: tuple[str, ...]
    outcome: Outcome
    definition: str | None = None  # the function's name or place, where the report tells it

    @property
    def label(self) -> str:
        return TITLE_SEPARATOR.join(filter(None, (self.container, self.name)))

    @property
    def function(self) -> tuple[str, str]:
        """Equal for the parameterised variants of one test function, so that they can count as one test."""
        return self.container, self.definition or self.name


def case_uids(values: Iterable[str], tags: Iterable[str] = ()) -> tuple[str, ...]:
    """The UIDs in annotation or property values and in `@case:` tags: sorted, lower case, each once."""
    tagged = (tag.removeprefix(CASE_TAG_PREFIX) for tag in tags if tag.startswith(CASE_TAG_PREFIX))
    return tuple(sorted({uid.strip().lower() for uid in (*values, *tagged)} - {""}))


def merge_tests(*reports: Iterable[ReportedTest]) -> list[ReportedTest]:
    """One record for each test, sorted by identity, with all of its case UIDs and its worst outcome."""
    runs_by_test: dict[tuple[str, str], list[ReportedTest]] = {}
    for report in reports:
        for run in report:
            runs_by_test.setdefault((run.container, run.name), []).append(run)
    return [
        ReportedTest(
            container,
            name,
            case_uids(uid for run in runs for uid in run.case_uids),
            worst(run.outcome for run in runs),
            min((run.definition for run in runs if run.definition), default=None),
        )
        for (container, name), runs in sorted(runs_by_test.items())
    ]
