"""What the comment says."""

import json
import re
from unittest import mock

import pytest
from jsonschema import ValidationError

from fixtures.repo import SHOP
from markharness_hooks.model.findings import Finding, Place
from markharness_hooks.model.rules import Severity
from tests.github.fake_github import LONGEST_BODY
from tests.support.baselines import assert_matches_baseline
from tests.support.contracts import assert_matches_contract
from tests.support.markdown import HOSTILE, assert_inert
from tests.support.reports import texts
from tests.support.shop import A, B, R, change_case, change_requirement, trailer, trailers_in

SCENARIOS = ".markharness/knowledge/features/checkout/pay"


def test_the_reports_parts_are_held_to_their_own_schemas(job, shop):
    change_requirement(shop)
    shop.commit()
    job.pull_request()
    report = job.report
    assert_matches_contract("action_report", report)
    for part, damaged in (
        ("findings", [report["findings"][0] | {"severity": "grave"}]),
        ("range", {}),
        ("unchecked", {}),
        ("impacts", [report["impacts"][0] | {"stale_pins": [{}]}]),
    ):
        with pytest.raises(ValidationError) as raised:
            assert_matches_contract("action_report", report | {part: damaged})
        assert raised.value.absolute_path[0] == part


def test_the_demo_from_a_default_checkout(demo):
    demo.check_out()
    result = demo.pull_request(as_process=True)
    assert result.code == 1
    assert_matches_baseline("github/demo-comment.md", demo.portable(demo.comment))
    reviews = (f"{c['path']}:{c['line']} {c['side']}\n{c['body']}\n" for c in demo.github.review_comments)
    assert_matches_baseline("github/demo-review-comments.md", demo.portable("\n".join(reviews)))
    assert demo.summary.strip() == demo.comment.partition("\n")[2]
    assert demo.outputs | {"report": ""} == {
        "unconfirmed": "2",
        "followed-up": "2",
        "confirmed": "1",
        "stale-pins": "1",
        "report": "",
    }
    assert result.out == demo.origin.run("check", "--format", "github").out
    assert demo.report["impacts"] == [demo.origin.run("impact", "--format", "json").json]
    assert_matches_contract("action_report", demo.report)


def test_pasting_its_trailers_settles_the_comment(job, shop):
    change_requirement(shop)
    shop.commit()
    assert job.pull_request().code == 1
    shop.commit("Review", *trailers_in(job.comment))
    assert job.pull_request().code == 0
    assert_matches_baseline("github/confirmed-comment.md", job.portable(job.comment))


def test_broken_knowledge_gives_the_schema_findings(job, shop):
    shop.edit("R", "label:", "lable:")
    shop.write("A", "phases: [")
    shop.commit()
    assert job.pull_request("--fail-on", "never").code == 2
    assert_matches_baseline("github/broken-comment.md", job.portable(job.comment))
    assert job.outputs.keys() == {"report"}
    assert_matches_contract("action_report", job.report)


def test_a_removed_case_is_not_folded_away(job, shop):
    shop.remove(f"{SCENARIOS}/valid-card")
    shop.commit()
    assert job.pull_request().code == 0
    assert "⚠️ Change Impact: 1 warning" in job.comment
    assert f"`{A}` was removed" in job.comment.partition("<details>")[0]
    assert job.pull_request("--fail-on", "warning").code == 1


def test_several_projects_share_one_comment_and_new_pairs_are_folded(job, shop):
    shop.add_project(root="second")
    change_requirement(shop)
    shop.commit()
    assert job.pull_request("--fail-on", "never").code == 0
    assert len(trailers_in(job.comment)) == 2
    assert "(project `second`)" in job.comment.partition("<summary>6 pairs with both sides new")[2]
    assert (job.outputs["unconfirmed"], job.outputs["followed-up"]) == ("2", "6")

    assert job.pull_request("--dir", "second/").code == 0
    assert job.github.comments[1]["body"].startswith("<!-- markharness-hooks second -->\n### ✅")


def test_a_huge_pull_request_fits_and_says_what_was_left_out(job, shop):
    """More than 300 files, for which GitHub serves no diff, and more than 65,536 characters."""
    scenario = shop.read("A")
    uid = re.search(r"(?m)^uid: (\w+)", scenario)[1]
    for number in range(310):
        text = scenario.replace("valid-card", f"card-{number}").replace(uid, f"{uid[:-5]}X{number:04}")
        shop.write(f"{SCENARIOS}/card-{number}/scenario.yml", text.replace("Pay with", "支払う " * 20))
    shop.commit()
    assert job.pull_request().code == 0
    assert LONGEST_BODY * 0.9 < len(job.comment.encode()) <= LONGEST_BODY
    left_out = int(re.search(r"Left out to fit GitHub's limit: (\d+) pairs", job.comment)[1])
    assert job.comment.count("**Unconfirmed:**") + left_out == job.summary.count("**Unconfirmed:**") == 310
    assert f"[job summary]({job.github.url}/shop/shop/actions/runs/99)" in job.comment
    assert "mermaid" not in job.comment
    assert_inert(job.comment, job.github.url)

    job.pull_request()
    assert [len(review["comments"]) for review in job.github.reviews] == [20]


@pytest.mark.parametrize("broken", [False, True])
def test_text_from_the_repository_stays_text(job, shop, broken):
    text = json.dumps(HOSTILE)
    shop.edit("R", "description: ", f"description: {text} # ")
    shop.edit("B", "An error is shown.", text)
    source = "docs/@octocat [x](y) `#12,%.sdoc"
    shop.git("mv", SHOP["SOURCE"], source)
    shop.edit("EXTERNAL", SHOP["SOURCE"], json.dumps(source))
    shop.edit(source, "30 days", HOSTILE)
    author = {"GIT_AUTHOR_NAME": "@octocat `#12 | ##[error]"}
    shop.commit("Edit", trailer(R, A), trailer("@octocat <b>##[error]", "`#12"), env=author)
    if broken:
        shop.write("A", shop.read("A") + f"{text}: 1\n")
        shop.write(f"{SCENARIOS}/@octocat #12 ##[error]/scenario.yml", "[")
        shop.commit()
    result = job.pull_request()
    assert "@octocat" in job.comment
    for each in (*job.github.comments, *job.github.review_comments):
        assert_inert(each["body"], job.github.url)
    for log in (result.text, job.pull_request("--dry-run").text):
        assert "##[" not in log
        commands = [line for line in log.splitlines() if line.lstrip().startswith("::")]
        assert commands
        assert all(re.match("::(error|warning|notice) title=", line) for line in commands)


def test_a_dry_run_prints_the_comment_and_asks_github_nothing(demo):
    result = demo.pull_request("--dry-run")
    assert (result.code, result.out, demo.github.requests) == (1, demo.summary, [])
    outside_a_job = demo.origin.run("github", "--dry-run")
    assert outside_a_job.out == re.sub(r"\[(`[^`]*`)\]\([^)]*\)", r"\1", result.out)
    assert "pass `--dry-run`" in demo.origin.run("github").err


def use_template(shop, text):
    shop.write("CONFIG", "templates:\n  comment: ci/comment.j2\n")
    shop.write("ci/comment.j2", text)
    change_case(shop, "B")
    shop.commit()


def test_a_project_overrides_a_block_but_a_fork_does_not(job, shop):
    shop.write("other.j2", "Only {{ tests | length }} test")
    use_template(shop, '{% extends "comment.md.j2" %}{% block footer %}\nAsk @qa.{% endblock %}')
    job.pull_request()
    assert job.comment.endswith("Ask @qa.")
    assert B in job.comment
    job.pull_request("--template", "other.j2")
    assert job.comment == "<!-- markharness-hooks -->\nOnly 1 test"
    job.github.head_repository = "stranger/shop"
    job.pull_request()
    assert "@qa" not in job.comment + job.summary


@pytest.mark.parametrize(
    ("template", "cause"),
    [
        ("{{ cycler.__init__.__globals__.os.environ }}", "SecurityError"),
        ('{% include "../../../etc/passwd" %}', "TemplateNotFound"),
        ("{% if %}", "at line 1"),
        ('{{ "x" * 70000 }}', "more than GitHub takes"),
    ],
)
def test_a_bad_template_costs_neither_the_comment_nor_the_verdict(job, shop, template, cause):
    use_template(shop, template)
    result = job.pull_request()
    assert result.code == 1
    assert re.search(f"::warning .*The built-in template was used.*{cause}", result.out)
    assert "1 requirement may have been forgotten" in job.comment


def test_the_report_replaces_no_other_kind_of_file(job, shop):
    change_requirement(shop)
    shop.commit()
    before = shop.read("SOURCE")
    assert job.pull_request("--output", SHOP["SOURCE"]).code == 2
    assert shop.read("SOURCE") == before
    for _ in ("new", "replacing the earlier one"):
        assert job.pull_request("--output", "build/report.json").code == 1
        assert job.report == json.loads(shop.read("build/report.json"))


@pytest.mark.parametrize("severity", Severity)
def test_a_rule_that_no_renderer_knows_is_shown(job, shop, severity):
    change_requirement(shop)
    shop.commit()
    finding = Finding("brand-new", "something is off", "put it right", Place(SHOP["R"], 2, 1), severity)
    with mock.patch("markharness_hooks.checks.alignment.check.minor_pair_findings", return_value=[finding]):
        job.pull_request()
    assert re.search("`brand-new` in .*: something is off<br>Help: put it right", job.comment)


def test_a_base_that_has_since_changed_is_in_every_headline(job, quick):
    change_requirement(quick)
    quick.commit("Edit", trailer(R, A), trailer(R, B))
    quick.git("switch", "--quiet", "main")
    change_case(quick)
    quick.commit()
    quick.git("switch", "--quiet", "work")
    job.pull_request()
    assert "### ⚠️ Change Impact: the base branch has since changed a pair\n" in job.comment
    assert "Change Impact: the base branch has since changed" in quick.run("impact", "--format", "markdown").out
    assert all(text.count("two texts that nobody compared") == 1 for text in texts(quick))


@pytest.mark.parametrize("oversize", ["any " * 6000, "すべての" * 2500], ids=["for-a-report", "for-a-comment"])
def test_a_pair_that_is_not_shown_in_full_gets_no_box(job, shop, oversize):
    change_requirement(shop)
    shop.edit("A", "The order is confirmed.", oversize)
    shop.commit()
    job.pull_request("--confirm", "true")
    whole, _, cut = job.comment.partition(f"[`{A}`]")
    assert (whole.count("  - [ ] "), cut.count("  - [ ] ")) == (1, 0)
    assert ("Too long to show in full" in whole, "Too long to show in full" in cut) == (False, True)
