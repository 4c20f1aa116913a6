"""The real pytest's reports, and the forms of JUnit XML that other runners write."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from markharness_hooks.formats.test_reports.reports import read_report
from markharness_hooks.model.errors import CannotCheck

CONFTEST = """
def pytest_collection_modifyitems(items):
    for item in items:
        for marker in item.iter_markers("case"):
            item.user_properties.append(("markharness.case_uid", marker.kwargs["uid"]))
"""
SUITE = """
import pytest

@pytest.fixture
def bad_setup():
    raise RuntimeError

@pytest.fixture
def bad_teardown():
    yield
    raise RuntimeError

def test_passes(record_property):
    record_property("markharness.case_uid", " B ")
    record_property("markharness.case_uid", "a")
    record_property("markharness.condition", "c")

def test_fails():
    assert 1 == 2

def test_setup_error(bad_setup): ...

def test_teardown_error(bad_teardown): ...

def test_fails_twice(bad_teardown):
    assert 1 == 2

@pytest.mark.case(uid="s")
@pytest.mark.skip
def test_skipped(): ...

@pytest.mark.xfail
def test_xfail():
    assert 1 == 2

@pytest.mark.xfail(strict=True)
def test_strict_xpass(): ...

@pytest.mark.parametrize("value", [1, 2, "[x] @case:y"])
def test_p(value):
    assert value != 2

class TestOther:
    @pytest.mark.parametrize("value", [1])
    def test_p(self, value): ...
"""


def run_pytest(folder, source, *options):
    (folder / "conftest.py").write_text(CONFTEST, encoding="utf-8")
    (folder / "pytest.ini").write_text("[pytest]\nmarkers = case\n", encoding="utf-8")
    (folder / "test_shop.py").write_text(source, encoding="utf-8")
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": ""}
    command = [sys.executable, "-m", "pytest", "--junitxml=report.xml", *options]
    subprocess.run(command, cwd=folder, env=environment, capture_output=True)
    return folder / "report.xml"


@pytest.fixture(scope="module", params=["xunit2", "xunit1"])
def reported(request, tmp_path_factory):
    report = run_pytest(tmp_path_factory.mktemp("pytest"), SUITE, "-o", f"junit_family={request.param}")
    return read_report(report)


def test_outcomes(reported):
    assert [(test.label, test.outcome.value) for test in reported] == [
        ("test_shop › test_fails", "failed"),
        ("test_shop › test_fails_twice", "failed"),
        ("test_shop › test_p[1]", "passed"),
        ("test_shop › test_p[2]", "failed"),
        ("test_shop › test_p[[x] @case:y]", "passed"),
        ("test_shop › test_passes", "passed"),
        ("test_shop › test_setup_error", "failed"),
        ("test_shop › test_skipped", "skipped"),
        ("test_shop › test_strict_xpass", "failed"),
        ("test_shop › test_teardown_error", "failed"),
        ("test_shop › test_xfail", "skipped"),
        ("test_shop.TestOther › test_p[1]", "passed"),
    ]


def test_case_uids_come_only_from_the_property(reported):
    named = {test.name: test.case_uids for test in reported if test.case_uids}
    assert named == {"test_passes": ("a", "b"), "test_skipped": ("s",)}


def test_parameterised_tests_share_their_function(reported):
    assert [test.function for test in reported if test.name.startswith("test_p[")] == [
        *[("test_shop", "test_p")] * 3,
        ("test_shop.TestOther", "test_p"),
    ]


def test_a_rerun_that_passes_is_flaky():
    tests = read_report(Path(__file__).parents[2] / "fixtures" / "reports" / "pytest" / "reruns.xml")
    assert [(test.case_uids, test.outcome.value) for test in tests] == [
        (("broken",), "failed"),
        (("steady",), "passed"),
        (("shaky",), "flaky"),
    ]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("", "holds no tests"),
        ("def test_a(:", "outside any test.*collection failure in test_shop"),
        ("def test_a(): ...\ndef test_b(): raise KeyboardInterrupt", "interrupted"),
    ],
    ids=["no-tests", "syntax-error", "interrupted"],
)
def test_an_incomplete_run(tmp_path, source, cause):
    with pytest.raises(CannotCheck, match=cause):
        read_report(run_pytest(tmp_path, source))


PASS = '<testcase classname="c" name="t"/>'
PLAYWRIGHT_PASS = '<testcase classname="a.spec.ts" name="t"/>'


@pytest.mark.parametrize(
    ("xml", "outcome"),
    [
        (f"<testsuite>{PASS}</testsuite>", "passed"),
        (f"<testsuites>{PASS}</testsuites>", "passed"),
        (f"<testsuites><testsuite><testsuite>{PASS}</testsuite></testsuite></testsuites>", "passed"),
        (f"<testsuites><testsuite>{PASS}</testsuite><testsuite>{PASS}</testsuite></testsuites>", "passed"),
        (f'<testsuite name="a.spec.ts">{PLAYWRIGHT_PASS * 2}</testsuite>', "passed"),
        (f'<testsuite name="c">{PASS * 2}</testsuite>', "flaky"),
        ('<testsuite><testcase name="t"><flakyError/></testcase></testsuite>', "flaky"),
        ('<testsuite><testcase name="t"><rerunFailure/></testcase></testsuite>', "failed"),
        ('<testsuite><testcase name="t" status="notrun"/></testsuite>', "skipped"),
        ('<testsuite><testcase name="t" status="fail"/></testsuite>', "failed"),
    ],
)
def test_other_shapes(tmp_path, xml, outcome):
    path = tmp_path / "report.xml"
    path.write_text(xml, encoding="utf-8")
    assert [test.outcome.value for test in read_report(path)] == [outcome]
