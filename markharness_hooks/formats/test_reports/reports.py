"""Reads test reports of any supported kind."""

from collections.abc import Iterable, Sequence
from itertools import chain, dropwhile
from pathlib import Path

from markharness_hooks import limits
from markharness_hooks.formats.inputs import Unusable, excerpt, streaming
from markharness_hooks.formats.test_reports import junit, playwright
from markharness_hooks.formats.test_reports.outcomes import ReportedTest, Warn, merge_tests
from markharness_hooks.model.errors import CannotCheck
from markharness_hooks.text import listed

_HOW_TO_WRITE = (
    "let the test runner write the file itself: `pytest --junitxml=FILE`, "
    "or Playwright's `json` or `junit` reporter with `outputFile`"
)
_READER_BY_FIRST_CHARACTER = {"{": playwright.read_runs, "<": junit.read_runs}


def read_report(path: Path, warn: Warn) -> list[ReportedTest]:
    """The tests of a Playwright JSON or JUnit XML report, with projects and retries merged."""

    def warn_about_report(cause: str) -> None:
        warn(f"test report `{path}` {cause}")

    with streaming(path, "test report", _HOW_TO_WRITE, limits.REPORT_BYTES) as chunks:
        tests = merge_tests(_runs(chunks, warn_about_report))
    if not tests:
        warn_about_report("holds no tests")
    return tests


def read_reports(paths: Sequence[Path], warn: Warn) -> list[ReportedTest]:
    """The tests of several reports, of which some may be empty. A test in more than one gets its worst outcome."""
    warnings: list[str] = []
    reports = [read_report(path, warnings.append) for path in paths]
    tests = reports[0] if len(reports) == 1 else merge_tests(*reports)
    if not tests:
        subject = f"test report `{paths[0]}`" if len(paths) == 1 else f"each of {listed(map(str, paths))}"
        raise CannotCheck(
            f"{subject} holds no tests",
            "look in the runner's output for a file that did not load or a filter that matched nothing",
        )
    for warning in warnings:
        warn(warning)
    return tests


def _runs(chunks: Iterable[str], warn: Warn) -> Iterable[ReportedTest]:
    rest = dropwhile(str.isspace, chunks)
    first = next(rest, None)
    if first is None:
        raise Unusable("is empty")
    read_runs = _READER_BY_FIRST_CHARACTER.get(first.lstrip()[0])
    if read_runs is None:
        raise Unusable(f"is neither Playwright JSON nor JUnit XML: it starts with `{excerpt(first)}`")
    return read_runs(chain([first], rest), warn)
