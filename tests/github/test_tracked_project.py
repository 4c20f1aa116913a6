"""The Action on requirements in Markdown and tests in code."""

import pytest

from tests.github.fake_github import FakeGitHub
from tests.github.ticks import Browser, boxes_in, ticked
from tests.support.shop import states
from tests.support.tracked import DOCUMENT, TESTS, shorten_window, start_from


@pytest.fixture
def github(tracked):
    with FakeGitHub(tracked) as server:
        yield server


def test_from_a_red_check_to_a_green_one_through_a_rebase_and_renames(job, tracked, github):
    shorten_window(tracked), tracked.commit()
    assert job.pull_request("--confirm").code == 1
    [remark] = github.review_comments
    assert "14 days" in tracked.read(remark["path"]).splitlines()[remark["line"] - 1]

    browser = Browser(job)
    browser.edit(ticked(browser.text, 0, 1))
    tracked.edit(TESTS, "test_too_late", "test_a_day_too_late"), tracked.commit()
    browser.check()
    assert boxes_in(browser.text) == ["x", "x", " "]
    assert browser.submit().code == 0

    tracked.git("switch", "--quiet", "main")
    tracked.edit(TESTS, "test_last_day", "test_on_the_last_day"), tracked.commit()
    tracked.git("rebase", "--quiet", "main", "work")
    assert browser.check().code == 0
    assert "every pair is confirmed" in browser.text

    tracked.edit(DOCUMENT, "14 days", "7 days"), tracked.commit()
    assert browser.check().code == 1
    assert boxes_in(browser.text) == [" ", " ", " "]


def test_a_tick_confirms_one_of_two_tests_with_the_same_code_and_awkward_names(job, tracked):
    titles = ("pays, (twice) --> <b>@octocat</b>", 'says "no" ' + "again and " * 12 + "again")
    tests = "".join(f"// REQ-90\ntest('{title}', () => {{ expect(fee()).toBe(5) }})\n" for title in titles)
    start_from(tracked, {"docs/fees.md": "## REQ-90\n\nThe fee is small.\n", "tests/fees.test.js": tests})
    tracked.edit("docs/fees.md", "small", "low"), tracked.commit()
    browser = Browser(job)
    browser.check()
    for second, boxes in (("unconfirmed", [" ", " "]), ("confirmed", [])):
        assert browser.submit(0).code == 0
        assert list(states(tracked).values()) == ["confirmed", second]
        assert boxes_in(browser.text) == boxes
    assert max(map(len, tracked.git("log", "main..", "--format=%B").splitlines())) <= 100
