"""Files that are large or given by mistake, a full disk, and what a run leaves behind."""

import json
import os
import sys

import pytest

from fixtures.repo import PROGRAM
from markharness_hooks import limits
from markharness_hooks.model.errors import CannotCheck
from tests.support.automation import PLAYWRIGHT, read_report
from tests.support.shop import A_UID, A

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs the memory cap and /dev/full")

LOG = "12:00:00 INFO 支払い 😀 " + "x" * 100_000


def run_limited(repo, limit, *arguments):
    return repo.call("sh", "-c", f'ulimit {limit}; exec "$@"', "sh", PROGRAM, *arguments)


def large_junit():
    test = f'<testcase name="t @case:{A_UID}"><system-out>{LOG}</system-out></testcase>\n'
    return "<testsuite>", test, "</testsuite>"


def large_playwright():
    attempt = {"status": "passed", "stdout": [{"text": LOG}]}
    test = {"status": "expected", "expectedStatus": "passed", "results": [attempt]}
    spec = json.dumps({"title": f"t @case:{A_UID}", "tests": [test]}, ensure_ascii=False)
    return '{"suites": [{"file": "a.spec.js", "specs": [', spec + ",\n", spec + "]}]}"


@pytest.mark.parametrize("parts", [large_junit, large_playwright])
def test_a_report_that_is_mostly_logs_needs_little_memory(shop, parts):
    start, test, end = (part.encode() for part in parts())
    shop.write("../report", start + test * 500 + end)
    result = run_limited(shop, "-v 200000", "results", "../report", "--format=json")
    shop.remove("../report")
    assert {case["case_id"]: case["outcome"] for case in result.json["cases"]}[A] == "passed"


@pytest.mark.parametrize(
    "command",
    [
        ["results"],
        ["github", "--dry-run", "--verify-report"],
        ["knowledge", "intent-from-strictdoc", "--input"],
        ["knowledge", "reconcile"],
        ["trailers"],
        ["inventory", "--check", "--output"],
    ],
    ids=" ".join,
)
def test_a_huge_file_given_by_mistake_is_refused_by_name(shop, command):
    shop.write("huge.bin", "x" * 1000)
    os.truncate(shop.file("huge.bin"), 1_200_000_000)
    shop.write(".gitignore", "huge.bin\n")
    result = run_limited(shop, "-v 1048576", *command, "huge.bin")
    assert result.code in (1, 2)
    assert "huge.bin" in result.text
    assert "internal error" not in result.text


@pytest.mark.parametrize(("name", "limit"), [("run.xml", "REPORT_ELEMENTS"), ("run.json", "REPORT_VALUES")])
def test_a_report_with_too_many_entries_is_refused(monkeypatch, name, limit):
    monkeypatch.setattr(limits, limit, 100)
    with pytest.raises(CannotCheck, match=f"{name}` has more than the limit of 100"):
        read_report(PLAYWRIGHT / name)


@pytest.mark.parametrize("format_name", ["text", "html"])
def test_output_to_a_full_disk(shop, format_name):
    result = shop.call("sh", "-c", 'exec "$@" > /dev/full', "sh", PROGRAM, "coverage", "--format", format_name)
    assert (result.code, "cannot write to standard output: No space left" in result.err) == (2, True)


def test_a_parallel_run_leaves_no_temporary_file(shop, tmp_path_factory):
    """Python 3.14 starts workers from a fork server, whose socket lies in a temporary folder."""
    temporary = tmp_path_factory.mktemp("t")
    script = """
import multiprocessing, os
from markharness_hooks.cli.main import run
from markharness_hooks.store import parallel
multiprocessing.set_start_method("forkserver")
parallel.PARALLEL_FROM_FILES = 1
os.sched_getaffinity = lambda _pid: {0, 1}
run()
"""
    assert shop.call(sys.executable, "-c", script, "validate", env={"TMPDIR": str(temporary)}) == (0, "", "")
    assert os.listdir(temporary) == []
