"""Retries, rate limits, and where the token goes."""

import pytest
import urllib3

from markharness_hooks.github import api as client
from markharness_hooks.github.api import Api, ApiError
from markharness_hooks.github.payloads import Anything, Comment, PullHead
from tests.github.fake_github import REPOSITORY, TOKEN, FakeGitHub, Problem


@pytest.fixture
def github():
    with FakeGitHub() as server:
        yield server


@pytest.fixture
def api(github, waits):
    return Api(f"{github.url}/api/v3/", REPOSITORY, TOKEN)


def post(api):
    return api.create("/issues/7/comments", {"body": "Hello"}, Comment, arrived=lambda: None)


@pytest.mark.parametrize(
    ("problems", "expected"),
    [
        ([Problem("", 403, {"retry-after": "17"})], [17]),
        ([Problem("", 429, {"x-ratelimit-remaining": "0", "x-ratelimit-reset": "1030"})], [31]),
        ([Problem("", 403, {"x-ratelimit-remaining": "0", "x-ratelimit-reset": "900"})], [1]),
        ([Problem("", 403, message="You have exceeded a secondary rate limit"), Problem("", 429)], [60, 120]),
        ([Problem("", 500), Problem("", None), Problem("", 503)], [1, 2, 4]),
    ],
)
def test_it_waits_as_told_and_goes_on(api, github, waits, monkeypatch, problems, expected):
    monkeypatch.setattr(client, "time", lambda: 1000)
    github.problems += problems
    assert api.get("/pulls/7", PullHead)["number"] == 7
    assert waits == expected


@pytest.mark.parametrize(
    ("problem", "requests", "cause"),
    [
        (Problem("", 502), 4, "502 .*4 times"),
        (Problem("", 429, {"retry-after": "3000"}), 1, "asks to wait 3000 s"),
        (Problem("", 403, {"x-ratelimit-remaining": "900"}), 1, "403"),
        (Problem("", 200), 1, "malformed `number`"),
        (Problem("", 307, {"Location": "7"}), 5, "in a circle"),
    ],
)
def test_it_gives_up_in_time(api, github, problem, requests, cause):
    github.problems += [problem] * 10
    with pytest.raises(ApiError, match=cause):
        api.get("/pulls/7", PullHead)
    assert len(github.requests) == requests


def test_a_silent_server_times_out(api, github, monkeypatch):
    monkeypatch.setattr(client, "TIMEOUT", urllib3.Timeout(connect=10, read=0.05))
    github.problems += [Problem("", "hang")] * 4
    with pytest.raises(ApiError, match="ReadTimeoutError"):
        api.get("/pulls/7", Anything)


def test_writes_are_a_second_apart(api, waits, monkeypatch):
    monkeypatch.setattr(client, "monotonic", lambda: 5)
    post(api)
    post(api)
    assert waits == [1]


def test_a_redirect_on_the_same_host_keeps_method_and_body(api, github):
    github.problems.append(Problem("POST", 307, {"Location": "comments?moved"}))
    post(api)
    assert [each["body"] for each in github.comments] == ["Hello"]


def test_neither_a_redirect_nor_a_next_page_takes_the_token_elsewhere(api, github, monkeypatch):
    with FakeGitHub() as elsewhere:
        github.problems.append(Problem("", 302, {"Location": elsewhere.url}))
        with pytest.raises(ApiError, match="goes nowhere else"):
            post(api)
        for _ in range(101):
            github.add_comment("Hello", "someone")
        monkeypatch.setattr(github, "url", elsewhere.url)
        with pytest.raises(ApiError, match="goes nowhere else"):
            list(api.each("/issues/7/comments", Anything))
        assert elsewhere.requests == []


def test_a_token_that_the_server_repeats_is_hidden(github):
    with pytest.raises(ApiError, match=r"401 \(Bad credentials: Bearer \*\*\*\)"):
        Api(f"{github.url}/api/v3", REPOSITORY, "expired").get("/pulls/7", Anything)


def test_https_goes_through_the_runners_proxy(github, waits, monkeypatch):
    monkeypatch.setenv("no_proxy", "other.example")
    monkeypatch.setenv("https_proxy", github.url)
    with FakeGitHub() as behind, pytest.raises(ApiError, match="ProxyError"):
        Api(behind.url.replace("http", "https"), REPOSITORY, TOKEN).get("/pulls/7", Anything)
    assert github.requests[0].startswith("CONNECT")
