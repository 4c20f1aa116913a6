"""The Verification section, from the file that `verify` writes."""

import json

import pytest

from tests.support.baselines import assert_matches_baseline
from tests.support.contracts import assert_matches_contract
from tests.support.markdown import HOSTILE, assert_inert
from tests.support.shop import A, B, R, change_requirement, trailer


@pytest.fixture
def verification(shop):
    change_requirement(shop)
    return {
        "schema_version": 1,
        "record_kind": "verification",
        "verdict": "FAIL",
        "checks": [{"name": "tests", "result": "FAIL", "detail": "1 failed in the run of `pytest`"}],
        "acceptance_criteria": [
            {"criterion": A, "met": None, "evidence": "a manual case", "case_id": A, "case_uid": None},
            {"criterion": B, "met": False, "evidence": "`test_declined` failed", "case_id": B, "case_uid": None},
        ],
        "critical_issues": [f"`{B}` failed"],
        "suggestions": [f"run `{A}` by hand"],
        "e2e": {"ran": False, "confidence": None, "matched_words": [], "reason": "no command is set"},
        "producer": "markharness-hooks",
        "project": ".",
        "base_commit": None,
        "head_commit": shop.commit("Edit", trailer(R, A), trailer(R, B)),
        "uncommitted_changes": False,
    }


def run_with(job, content):
    file = job.folder / "verify.json"
    file.write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8-sig")
    return job.pull_request("--verify-report", file)


def test_the_section_is_added_and_leaves_the_exit_code_alone(job, verification):
    assert_matches_contract("verification", verification)
    assert run_with(job, verification).code == 0
    assert_matches_baseline("github/verification-comment.md", job.portable(job.comment))
    assert_matches_contract("action_report", job.report)


def test_a_pass_for_another_commit_is_not_shown_as_a_pass(job, verification):
    run_with(job, verification | {"verdict": "PASS", "head_commit": "a" * 40})
    assert "Verification: ⚠️ PASS, but for another commit" in job.comment


def test_its_text_stays_text(job, verification):
    verification["checks"][0].update(name=HOSTILE, detail=HOSTILE)
    verification["acceptance_criteria"][0].update(criterion=HOSTILE, evidence=HOSTILE)
    verification["e2e"]["reason"] = HOSTILE
    run_with(job, verification | {"critical_issues": [HOSTILE], "suggestions": [HOSTILE]})
    assert "@octocat" in job.comment
    assert_inert(job.comment, job.github.url)


@pytest.mark.parametrize(
    ("damage", "cause"), [('{"verdict": ', "is cut off"), ({"verdict": "@octocat"}, "malformed `verdict`")]
)
def test_an_unusable_file_is_never_a_pass(job, verification, damage, cause):
    result = run_with(job, damage if isinstance(damage, str) else verification | damage)
    assert result.code == 2
    assert cause in result.out
    assert "Verification: ❌ no result" in job.comment


def test_the_action_runs_no_verify_command(job, shop):
    shop.write("CONFIG", "verify:\n  tests: git tag ran\n")
    shop.commit()
    assert job.pull_request().code == 0
    assert shop.git("tag") == ""
