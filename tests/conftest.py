import os
import shutil
import sys

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

from fixtures.repo import Repo, on_branch
from markharness_hooks.formats.test_reports.outcomes import CASE_UID_NAME
from tests.support.in_process import quickened

MEMORY_DISK = "/dev/shm"
ROOM_FOR_A_RUN = 4 * 1024**3

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
# Hypothesis also draws from the literals of whichever of our modules a worker has imported, which no seed fixes.
providers._get_local_constants = lambda: providers._local_constants


def pytest_collection_modifyitems(items):
    for item in items:
        item.user_properties += [(CASE_UID_NAME, marker.kwargs["uid"]) for marker in item.iter_markers("case")]


def pytest_configure():
    """The tests make thousands of small repositories, which takes more than twice as long on a slow disk."""
    if sys.platform == "linux" and os.access(MEMORY_DISK, os.W_OK):
        allows_programs = not os.statvfs(MEMORY_DISK).f_flag & os.ST_NOEXEC
        if allows_programs and shutil.disk_usage(MEMORY_DISK).free > ROOM_FOR_A_RUN:
            os.environ.setdefault("PYTEST_DEBUG_TEMPROOT", MEMORY_DISK)


@pytest.fixture
def repo(tmp_path):
    """An empty repository with no commit."""
    return Repo.init(tmp_path / "repo")


@pytest.fixture(scope="session")
def shop_template(tmp_path_factory):
    return on_branch(tmp_path_factory.mktemp("template") / "shop")


@pytest.fixture
def shop(shop_template, tmp_path):
    """The `shop` project committed on `main`, with the branch `work` checked out."""
    return shop_template.beside(shutil.copytree(shop_template.path, tmp_path / "shop"))


@pytest.fixture
def quick(shop):
    """`shop`, with its commands run in the test's own process."""
    return quickened(shop)


@pytest.fixture(scope="session")
def tracked_template(tmp_path_factory):
    return on_branch(tmp_path_factory.mktemp("template") / "tracked", "tracked")


@pytest.fixture
def tracked(tracked_template, tmp_path):
    """Like `quick`, for the `tracked` project: a Markdown document and a pytest file."""
    return quickened(tracked_template.beside(shutil.copytree(tracked_template.path, tmp_path / "tracked")))
