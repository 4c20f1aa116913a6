"""Reads JUnit XML, with the habits of pytest and Playwright in mind."""

import re
from collections.abc import Iterator
from typing import NoReturn
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from markharness_hooks.formats.inputs import Unusable, error_outside_tests, excerpt
from markharness_hooks.formats.test_reports.outcomes import Outcome, ReportedTest, case_uids, worst

_OUTCOME_OF_CHILD = {
    "failure": Outcome.FAILED,
    "error": Outcome.FAILED,
    "rerunFailure": Outcome.FAILED,
    "rerunError": Outcome.FAILED,
    "skipped": Outcome.SKIPPED,
    "flakyFailure": Outcome.FLAKY,
    "flakyError": Outcome.FLAKY,
}
# GoogleTest and CTest give the outcome in an attribute.
_OUTCOME_OF_STATUS = {
    "fail": Outcome.FAILED,
    "failed": Outcome.FAILED,
    "notrun": Outcome.SKIPPED,
    "disabled": Outcome.SKIPPED,
    "skipped": Outcome.SKIPPED,
}
# These properties are all that shows of an expected failure, and of a failure whose retry was skipped.
_PLAYWRIGHT_MODIFIERS = ("fail", "skip", "fixme")
_PYTEST_RUN_ERRORS = ("collection failure", "internal error")
# The function, its parameters, and the group that pytest-xdist appends.
_PYTEST_NAME = re.compile(r"(\w+)(?:\[.*|@.*)?", re.DOTALL)
_SCRIPT_FILE = re.compile(r"\.[cm]?[jt]sx?$")
_TITLE_TAG = re.compile(r"@\S+")


def read_runs(text: str, uid_name: str) -> Iterator[ReportedTest]:
    """One record for each `testcase` element."""
    root = _parse(text)
    if root.tag not in ("testsuites", "testsuite"):
        raise Unusable(f"is XML, but not a JUnit report: its root element is `{excerpt(root.tag)}`")
    for parent in root.iter():
        if parent.tag in ("testsuites", "testsuite"):
            _refuse_error_outside_tests(parent)
        yield from _runs_of_suite(parent, uid_name)


def _parse(text: str) -> Element:
    builder = TreeBuilder()
    parser = expat.ParserCreate()
    parser.buffer_text = True
    # Entities can only be declared in a DTD, so this stops both expansion bombs and external files.
    parser.StartDoctypeDeclHandler = _refuse_dtd
    parser.StartElementHandler = builder.start
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.data
    try:
        parser.Parse(text.lstrip(), True)
    except expat.ExpatError as error:
        line = error.lineno + text.count("\n", 0, text.find("<"))
        place = f"line {line}, column {error.offset + 1}"
        raise Unusable(f"is cut off or is not valid XML ({place}: {expat.ErrorString(error.code)})") from None
    return builder.close()


def _refuse_dtd(*_declaration: object) -> NoReturn:
    raise Unusable(
        "has a DTD (`<!DOCTYPE`), which is refused because its entities can read files or exhaust memory",
        "give the report as the test runner wrote it: JUnit XML needs no DTD",
    )


def _refuse_error_outside_tests(suite: Element) -> None:
    for child in suite:
        if _OUTCOME_OF_CHILD.get(child.tag) is Outcome.FAILED:
            raise error_outside_tests(child.get("message") or child.text)


def _runs_of_suite(suite: Element, uid_name: str) -> Iterator[ReportedTest]:
    seen: set[tuple[str, str]] = set()
    for testcase in suite.findall("testcase"):
        container, name = testcase.get("classname", ""), _name(testcase)
        properties = [
            (entry.get("name"), entry.get("value", entry.text or ""))
            for entry in testcase.findall("properties/property")
        ]
        signs = [_OUTCOME_OF_CHILD.get(child.tag, Outcome.PASSED) for child in testcase]
        signs.append(_OUTCOME_OF_STATUS.get(testcase.get("status", ""), Outcome.PASSED))
        if any(key in _PLAYWRIGHT_MODIFIERS for key, _ in properties):
            signs.append(Outcome.SKIPPED)

        tags: list[str] = []
        definition = None
        if container == suite.get("name") and _SCRIPT_FILE.search(container):
            # Playwright: a suite for each file and project. Of its tags, only those in titles get here.
            container = container.replace("\\", "/")
            name = name.removeprefix(f"[{suite.get('hostname')}] ")
            tags = _TITLE_TAG.findall(name)
        elif pytest_name := _PYTEST_NAME.fullmatch(name):
            definition = pytest_name[1]
            if (container, name) in seen:
                # pytest-rerunfailures writes a failed attempt as one more element that looks passed.
                signs.append(Outcome.FLAKY)
            seen.add((container, name))

        uids = case_uids((value for key, value in properties if key == uid_name), tags)
        yield ReportedTest(container, name, uids, worst(signs), definition)


def _name(testcase: Element) -> str:
    """The test's name, provided that the element stands for a test."""
    name = testcase.get("name")
    if name is None:
        raise Unusable(
            "has a test without a name, as pytest leaves when a run is interrupted",
            "run the tests again and let them finish",
        )
    for error in testcase.findall("error"):
        if (kind := error.get("message")) in _PYTEST_RUN_ERRORS:
            raise error_outside_tests(f"{kind} in {name}")
    return name
