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
    """`shop` with the shipped manifest installed by the real hook runner, and an empty bare `origin`."""
    source, environment = hook_source
    ids = [{"id": hook["id"]} for hook in yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_bytes())]
    config = {
        "default_install_hook_types": ["pre-commit", "commit-msg", "pre-push"],
        "repos": [{"repo": source.path.as_uri(), "rev": source.git("rev-parse", "HEAD"), "hooks": ids}],
    }
    shop.env.update(environment)
    shop.write(".pre-commit-config.yaml", yaml.safe_dump(config))
    shop.git("branch", "--force", "main", shop.commit("Add the hooks"))
    shop.git("init", "--quiet", "--bare", "--template=", "--initial-branch=main", tmp_path / "origin.git")
    shop.git("remote", "add", "origin", tmp_path / "origin.git")
    installed = shop.call(SCRIPTS / runner, "install")
    assert installed.code == 0, installed.text
    return shop
