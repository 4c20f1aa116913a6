"""One comment on a pull request, whatever happens."""

import pytest

from tests.github.fake_github import BOT, Problem
from tests.support.shop import change_requirement

MARKER = "<!-- markharness-hooks -->\n"
ALONE = ("--review-comments", "false")


def test_it_is_found_beyond_the_first_page_by_author_and_marker(demo, github):
    for body, login in 53 * [(f"{MARKER}pasted", "stranger"), (f"> {MARKER}", BOT), (f"{MARKER}x", None), (None, BOT)]:
        github.add_comment(body, login)
    others = [dict(each) for each in github.comments]
    own = github.add_comment(f"{MARKER}old".replace("\n", "\r\n"), BOT)
    demo.pull_request(*ALONE)
    assert github.writes == [f"PATCH /issues/comments/{own['id']}"]
    assert github.comments[:-1] == others


def test_the_same_text_is_not_written_again(demo, github):
    demo.pull_request()
    github.requests.clear()
    assert "The comment is up to date." in demo.pull_request().err
    assert github.writes == []


def test_a_run_for_an_older_head_writes_nothing(demo, github):
    demo.pull_request(*ALONE)
    github.requests.clear()
    result = demo.pull_request(head=demo.origin.git("rev-parse", "work~1"))
    assert "has a newer head" in result.err
    assert github.writes == []


def test_touching_nothing_gives_no_comment_and_updates_an_old_one(job, shop):
    shop.write("src/cart.py", "")
    shop.commit()
    assert job.pull_request().code == 0
    assert job.github.writes == []
    assert "touches no requirement" in job.summary

    change_requirement(shop)
    shop.commit()
    job.pull_request()
    shop.git("revert", "--no-edit", "HEAD")
    assert job.pull_request().code == 0
    assert "no longer touches" in job.comment
    assert "no longer has an open pair" in job.github.review_comments[0]["body"]


def test_a_pinned_source_alone_counts_as_touched(job, shop):
    shop.edit("SOURCE", "Refund policy", "Returns")
    shop.commit()
    assert job.pull_request().code == 0
    assert "Source changed, but no tracked text in it" in job.comment


def test_a_double_from_a_race_is_removed(demo, github):
    first = github.add_comment(f"{MARKER}one", BOT)
    github.add_comment(f"{MARKER}two", BOT)
    demo.pull_request(*ALONE)
    assert [each["id"] for each in github.comments] == [first["id"]]


def test_one_deleted_meanwhile_is_posted_again(demo, github):
    github.add_comment(f"{MARKER}old", BOT)
    github.problems.append(Problem("PATCH", 404))
    assert "Posted the comment." in demo.pull_request(*ALONE).err


@pytest.mark.parametrize("carried_out", [True, False])
@pytest.mark.parametrize("status", [502, None])
def test_a_retried_post_makes_no_second_comment_or_review(demo, github, status, carried_out):
    github.problems += [Problem(f"POST .*/{kind}", status, carried_out=carried_out) for kind in ("comments", "reviews")]
    demo.pull_request()
    assert (len(github.comments), len(github.reviews), len(github.writes)) == (1, 1, 2 if carried_out else 4)


def test_another_login_is_noticed_and_can_be_set(demo, github):
    github.login = "shop-app[bot]"
    assert "Set the `login` input" in demo.pull_request().out
    demo.pull_request("--login", "Shop-App[bot]")
    assert (len(github.comments), len(github.reviews)) == (1, 1)


@pytest.mark.parametrize(
    ("repository", "level", "advice"),
    [("stranger/shop", "notice", "`workflow_run` recipe"), ("shop/shop", "warning", "`pull-requests: write`")],
)
def test_a_read_only_token_still_gives_the_verdict(demo, github, waits, repository, level, advice):
    github.read_only, github.head_repository = True, repository
    result = demo.pull_request()
    [line] = [line for line in result.text.splitlines() if "posted" in line]
    assert line.startswith(f"::{level} ")
    assert advice in line
    assert (result.code, len(github.writes), waits) == (1, 1, [])
    assert "::error title=unconfirmed-pair" in result.out
    assert "may have been forgotten" in demo.summary
    assert "Nothing was posted" in demo.summary


@pytest.mark.parametrize("name", ["GITHUB_API_URL", "GITHUB_TOKEN"])
def test_a_missing_variable_has_no_default(demo, github, name):
    demo.variables[name] = ""
    result = demo.pull_request()
    assert f"Nothing was posted: `{name}` is not set" in result.out
    assert (result.code, github.requests) == (1, [])


def test_each_kind_of_comment_can_be_switched_off(demo, github):
    demo.pull_request("--comment", "False", *ALONE)
    assert github.requests == []
    demo.pull_request("--comment", "false")
    assert github.writes == ["POST /pulls/7/reviews"]
