import shutil

import pytest

from fixtures.demo import build_demo
from tests.github.fake_github import FakeGitHub
from tests.github.job import Job


@pytest.fixture
def waits(monkeypatch):
    """The pauses that the client would have made, in seconds."""
    seconds = []
    monkeypatch.setattr("markharness_hooks.github.api.sleep", seconds.append)
    return seconds


@pytest.fixture
def github(shop):
    with FakeGitHub(shop) as server:
        yield server


@pytest.fixture
def job(github, tmp_path, waits):
    return Job(github, tmp_path)


@pytest.fixture(scope="session")
def demo_template(tmp_path_factory):
    return build_demo(tmp_path_factory.mktemp("demo") / "shop")


@pytest.fixture
def demo(job, demo_template, tmp_path):
    """The job, with the demo's pull request."""
    copy = demo_template.beside(shutil.copytree(demo_template.path, tmp_path / "demo"))
    job.origin = job.checkout = job.github.origin = copy
    return job
