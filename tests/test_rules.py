"""Every rule has a golden file in `fixtures/rules/`: the smallest input that raises it, and its exact diagnostic."""

import shlex

import pytest

from fixtures.releases.interface import default_severities
from fixtures.repo import FIXTURES
from tests.support.in_process import quickened


@pytest.mark.golden_test("../fixtures/rules/*.yml")
def test_rule(golden, quick):
    quick.play(golden.get("steps") or ())
    result = quick.run(*shlex.split(golden["command"]))

    assert f"[{golden.path.stem}]" in result.text
    assert result.text == golden.out["output"]


def test_every_rule_has_a_golden_file(repo):
    rules = default_severities(quickened(repo).run)
    assert sorted(file.stem for file in FIXTURES.glob("rules/*.yml")) == sorted(rules)
