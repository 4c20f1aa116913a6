"""Reads test reports of any supported kind."""

from collections.abc import Iterable
from pathlib import Path

from markharness_hooks.formats.inputs import Unusable, excerpt, reading
from markharness_hooks.formats.test_reports import junit, playwright
from markharness_hooks.formats.test_reports.outcomes import CASE_UID_NAME, ReportedTest, merge_tests

_HOW_TO_WRITE = (
    "let the test runner write the file itself: `pytest --junitxml=FILE`, "
    "or Playwright's `json` or `junit` reporter with `outputFile`"
)
_READER_BY_FIRST_CHARACTER = {"{": playwright.read_runs, "<": junit.read_runs}


def read_report(path: Path, uid_name: str = CASE_UID_NAME) -> list[ReportedTest]:
    """The tests of a Playwright JSON or JUnit XML report, with projects and retries merged.

    `uid_name` is the annotation type or property name that holds a case UID.
    """
    with reading(path, "test report", _HOW_TO_WRITE) as text:
        read_runs = _READER_BY_FIRST_CHARACTER.get(text.lstrip()[0])
        if read_runs is None:
            raise Unusable(f"is neither Playwright JSON nor JUnit XML: it starts with `{excerpt(text)}`")
        tests = merge_tests(read_runs(text, uid_name))
        if not tests:
            raise Unusable(
                "holds no tests",
                "look in the runner's output for a file that did not load or a filter that matched nothing",
            )
        return tests


def read_reports(paths: Iterable[Path], uid_name: str = CASE_UID_NAME) -> list[ReportedTest]:
    """The tests of several reports. A test that is in more than one gets its worst outcome."""
    return merge_tests(*(read_report(path, uid_name) for path in paths))
