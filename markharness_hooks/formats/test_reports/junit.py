"""Reads JUnit XML. The format has no standard, so each runner's habits are applied to its own reports only."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NoReturn
from xml.etree.ElementTree import Element, SubElement
from xml.parsers import expat

from markharness_hooks import limits
from markharness_hooks.formats.inputs import Unusable, excerpt
from markharness_hooks.formats.test_reports.outcomes import (
    CASE_UID_NAME,
    TITLE_SEPARATOR,
    Outcome,
    ReportedTest,
    Warn,
    case_names,
    error_outside_tests,
    too_many,
    worst,
)
from markharness_hooks.text import counted, listed

_SUITE_TAGS = ("testsuites", "testsuite")
_OUTCOME_OF_CHILD = {
    "failure": Outcome.FAILED,
    "error": Outcome.FAILED,
    "rerunFailure": Outcome.FAILED,
    "rerunError": Outcome.FAILED,
    "skipped": Outcome.SKIPPED,
    "flakyFailure": Outcome.FLAKY,
    "flakyError": Outcome.FLAKY,
}
# GoogleTest and CTest give the outcome in the attribute `status` or `result`.
_OUTCOME_OF_ATTRIBUTE = {
    "fail": Outcome.FAILED,
    "failed": Outcome.FAILED,
    "failure": Outcome.FAILED,
    "error": Outcome.FAILED,
    "notrun": Outcome.SKIPPED,
    "disabled": Outcome.SKIPPED,
    "skipped": Outcome.SKIPPED,
    "suppressed": Outcome.SKIPPED,
    "untested": Outcome.SKIPPED,
    "pending": Outcome.SKIPPED,
    "todo": Outcome.SKIPPED,
}
_MESSAGE_CHARACTERS = 1000
# These properties are all that shows of an expected failure, and of a failure whose retry was skipped.
_PLAYWRIGHT_MODIFIERS = ("fail", "skip", "fixme")
_PYTEST_RUN_ERRORS = ("collection failure", "internal error")
# The function, its parameters, and the group that pytest-xdist appends.
_FUNCTION_NAME = re.compile(r"(\w+)(?:\[.*|@.*)?", re.DOTALL)
_SCRIPT_FILE = re.compile(r"\.[cm]?[jt]sx?$")


def read_runs(chunks: Iterable[str], warn: Warn) -> Iterator[ReportedTest]:
    """One record for each `testcase` element."""
    root = _parse(chunks)
    # A suite's name need not be unique, so its tests are numbered by how often they have come up under that name.
    occurrences: Counter[tuple[str, str, str]] = Counter()
    for suite, suite_name in _suites(root, ""):
        runs = _runs_of_suite(root, suite, suite_name, warn)
        for run in runs:
            earlier_count = occurrences.get(run.identity)
            # Playwright's projects, and pytest's reports joined into one, repeat the same tests.
            if earlier_count and run.suite and not _is_pytest(root, suite, run.name):
                yield run._replace(suite=f"{run.suite} #{earlier_count + 1}")
            else:
                yield run
        occurrences.update({run.identity for run in runs})


def _suites(element: Element, outer_name: str) -> Iterator[tuple[Element, str]]:
    """Every element that may hold tests, with the names of the suites down to it."""
    name = outer_name
    if element.tag == "testsuite":
        name = TITLE_SEPARATOR.join(filter(None, (outer_name, element.get("name"))))
    yield element, name or "an unnamed suite"
    for child in element:
        if element.tag in _SUITE_TAGS and _OUTCOME_OF_CHILD.get(child.tag) is Outcome.FAILED:
            raise error_outside_tests(child.get("message") or child.text)
        if child.tag != "testcase" or child.find("testcase") is not None:
            yield from _suites(child, name)


def _runs_of_suite(root: Element, suite: Element, suite_name: str, warn: Warn) -> list[ReportedTest]:
    testcases = suite.findall("testcase")
    runs = []
    seen_by_pytest: set[tuple[str, str, str]] = set()
    for testcase in testcases:
        run = _run(testcase, suite_name)
        if _is_playwright(root, suite, run.container):
            run = _as_playwright_means_it(run, testcase, suite)
        elif _is_pytest(root, suite, run.name):
            if run.identity in seen_by_pytest:
                # pytest-rerunfailures writes a failed attempt as one more element that looks passed.
                run = run._replace(outcome=worst((run.outcome, Outcome.FLAKY)))
            seen_by_pytest.add(run.identity)
        runs.append(run)
    _skip_jest_todos(suite, testcases, runs, warn)
    return runs


def _run(testcase: Element, suite_name: str) -> ReportedTest:
    """What the element means from any runner."""
    container = testcase.get("classname", "")
    name = _name(testcase)
    values = []
    for entry in _properties(testcase):
        if entry.get("name") == CASE_UID_NAME:
            values.append(entry.get("value", entry.text or ""))
    function = _FUNCTION_NAME.fullmatch(name)
    definition = function[1] if function else None
    names = case_names(values, (container, name))
    return ReportedTest(
        container, name, names, _outcome(testcase), definition, suite_name, file=testcase.get("file", "")
    )


def _outcome(testcase: Element) -> Outcome:
    outcomes = [_OUTCOME_OF_CHILD[child.tag] for child in testcase if child.tag in _OUTCOME_OF_CHILD]
    for attribute in ("status", "result"):
        word = testcase.get(attribute, "").lower()
        if word in _OUTCOME_OF_ATTRIBUTE:
            outcomes.append(_OUTCOME_OF_ATTRIBUTE[word])
    return worst(outcomes) if outcomes else Outcome.PASSED


def _name(testcase: Element) -> str:
    """The test's name, provided that the element stands for a test."""
    name = testcase.get("name")
    if name is None:
        raise Unusable(
            "has a test without a name, as pytest leaves when a run is interrupted",
            "run the tests again and let them finish",
        )
    for error in testcase.findall("error"):
        if error.get("message") in _PYTEST_RUN_ERRORS:
            raise error_outside_tests(f"{error.get('message')} in {name}")
    return name


def _properties(testcase: Element) -> list[Element]:
    return [entry for properties in testcase.findall("properties") for entry in properties.findall("property")]


def _is_pytest(root: Element, suite: Element, test_name: str) -> bool:
    """The suite's name can be configured, and older versions give the root none."""
    return suite.get("name") == "pytest" or root.get("name") == "pytest tests" or test_name.startswith("test_")


def _is_playwright(root: Element, suite: Element, container: str) -> bool:
    if root.get("name") in ("vitest tests", "jest tests"):
        return False
    return container == suite.get("name") and _SCRIPT_FILE.search(container) is not None


def _as_playwright_means_it(run: ReportedTest, testcase: Element, suite: Element) -> ReportedTest:
    """Playwright writes a suite for each file and project, and a test is the same in all projects."""
    outcome = run.outcome
    if any(entry.get("name") in _PLAYWRIGHT_MODIFIERS for entry in _properties(testcase)):
        outcome = worst((outcome, Outcome.SKIPPED))
    name = run.name.removeprefix(f"[{suite.get('hostname')}] ")
    return ReportedTest(run.container.replace("\\", "/"), name, run.case_names, outcome)


def _skip_jest_todos(suite: Element, testcases: list[Element], runs: list[ReportedTest], warn: Warn) -> None:
    """jest-junit writes a `test.todo` as a pass that took no time, and leaves it out of the suite's count."""
    declared = suite.get("tests", "")
    if not re.fullmatch("[0-9]{1,9}", declared) or int(declared) >= len(testcases):
        return
    todo_count = len(testcases) - int(declared)
    instant = [
        index
        for index, testcase in enumerate(testcases)
        if testcase.get("time") == "0" and runs[index].outcome is Outcome.PASSED
    ]
    for index in instant:
        runs[index] = runs[index]._replace(outcome=Outcome.SKIPPED)
    with_a_case = [runs[index].name for index in instant if runs[index].case_names]
    if len(instant) > todo_count and with_a_case:
        warn(
            f"does not tell {counted(todo_count, '`test.todo`')} from tests that passed in 0 ms, "
            f"so these count as skipped: {listed(with_a_case, 3)}; use `test.skip` instead of `test.todo`"
        )


def _parse(chunks: Iterable[str]) -> Element:
    builder = _TreeWithoutLogs()
    parser = expat.ParserCreate()
    parser.buffer_text = True
    # Entities can only be declared in a DTD, so this stops both expansion bombs and external files.
    parser.StartDoctypeDeclHandler = _refuse_dtd
    parser.StartElementHandler = builder.start
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.text
    blank_lines = None
    try:
        for chunk in chunks:
            if blank_lines is None:  # XML allows nothing before its declaration, but a shell script may print there.
                blank_lines = chunk.count("\n", 0, chunk.find("<"))
                chunk = chunk.lstrip()
            parser.Parse(chunk, False)
        parser.Parse("", True)
    except expat.ExpatError as error:
        place = f"line {error.lineno + (blank_lines or 0)}, column {error.offset + 1}"
        raise Unusable(f"is cut off or is not valid XML ({place}: {expat.ErrorString(error.code)})") from None
    return builder.document[0]


class _TreeWithoutLogs:
    """Builds the elements, but drops the captured output and stack traces that make up most of a large report."""

    def __init__(self) -> None:
        self.document = Element("document")
        self._open = [self.document]
        self._element_count = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if not self._element_count and tag not in _SUITE_TAGS:
            raise Unusable(f"is XML, but not a JUnit report: its root element is `{excerpt(tag)}`")
        self._element_count += 1
        if self._element_count > limits.REPORT_ELEMENTS:
            raise too_many(limits.REPORT_ELEMENTS, "elements")
        if len(self._open) > limits.REPORT_DEPTH:
            raise Unusable("is nested too deeply")
        if "message" in attributes:
            attributes["message"] = attributes["message"][:_MESSAGE_CHARACTERS]
        if tag == "property" and attributes.get("name") != CASE_UID_NAME:
            attributes.pop("value", None)
        self._open.append(SubElement(self._open[-1], tag, attributes))

    def end(self, _tag: str) -> None:
        element = self._open.pop()
        if element.tag in ("system-out", "system-err"):
            del self._open[-1][-1]

    def text(self, text: str) -> None:
        element = self._open[-1]
        if element.tag == "property" and element.get("name") == CASE_UID_NAME:
            element.text = (element.text or "") + text
        elif element.tag in _OUTCOME_OF_CHILD and self._open[-2].tag in _SUITE_TAGS and not element.text:
            element.text = text.lstrip()[:_MESSAGE_CHARACTERS]


def _refuse_dtd(*_declaration: object) -> NoReturn:
    raise Unusable(
        "has a DTD (`<!DOCTYPE`), which is refused because its entities can read files or exhaust memory",
        "give the report as the test runner wrote it: JUnit XML needs no DTD",
    )
