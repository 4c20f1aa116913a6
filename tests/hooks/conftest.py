import pytest
import yaml

from fixtures.repo import SCRIPTS
from tests.support.hook_runners import ROOT, offline_environment, published


@pytest.fixture(scope="session")
def hook_source(tmp_path_factory):
    home = tmp_path_factory.mktemp("hooks")
    return published(home / "markharness-hooks"), offline_environment(home)


@pytest.fixture
def runner():
    return "pre-commit"


@pytest.fixture
def hooked(shop, hook_source, runner, tmp_path):
    return with_hooks(shop, hook_source, runner, tmp_path)


@pytest.fixture
def hooked_tracked(tracked, hook_source, runner, tmp_path):
    return with_hooks(tracked, hook_source, runner, tmp_path)


def with_hooks(repo, hook_source, runner, tmp_path):
    """Installs the shipped manifest with the real hook runner, and adds an empty bare `origin`."""
    source, environment = hook_source
    ids = [{"id": hook["id"]} for hook in yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_bytes())]
    config = {
        "default_install_hook_types": ["pre-commit", "commit-msg", "pre-push"],
        "repos": [{"repo": source.path.as_uri(), "rev": source.git("rev-parse", "HEAD"), "hooks": ids}],
    }
    repo.env.update(environment)
    repo.write(".pre-commit-config.yaml", yaml.safe_dump(config))
    repo.git("branch", "--force", "main", repo.commit("Add the hooks"))
    repo.git("init", "--quiet", "--bare", "--template=", "--initial-branch=main", tmp_path / "origin.git")
    repo.git("remote", "add", "origin", tmp_path / "origin.git")
    installed = repo.call(SCRIPTS / runner, "install")
    assert installed.code == 0, installed.text
    return repo
