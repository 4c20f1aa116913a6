"""Installed as users install it, in a clean environment outside the checkout."""

import os
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from fixtures.repo import SCRIPTS
from tests.support.hook_runners import offline_environment, published, without_this_environment
from tests.support.shop import rules_in


def requirement_for(kind, source):
    if kind == "git":
        return f"git+{source.path.as_uri()}"
    built = source.call(sys.executable, "-m", "build", f"--{kind}", "--installer=uv")
    assert built.code == 0, built.text
    [archive] = source.file("dist").iterdir()
    return archive


@pytest.mark.parametrize("kind", ["wheel", "sdist", "git"])
def test_init_the_hooks_and_impact_work_after_an_install(kind, repo, tmp_path):
    environment = offline_environment(tmp_path)
    source = published(tmp_path / "source")
    source.env.update(environment)
    venv.create(tmp_path / "venv")
    scripts = Path(sysconfig.get_path("scripts", "venv", {"base": str(tmp_path / "venv")}))
    pip = (sys.executable, "-m", "pip", "--python", tmp_path / "venv", "install", "--no-compile")
    installed = source.call(*pip, requirement_for(kind, source))
    assert installed.code == 0, installed.text
    source.remove("markharness_hooks")
    repo.env.update(environment, PATH=f"{scripts}{os.pathsep}{without_this_environment(repo.env['PATH'])}")

    def succeeds(*command):
        result = repo.call(*command)
        assert result.code == 0, result.text
        return result.out

    program = scripts / "markharness-hooks"
    succeeds(program, "init", "--example")
    assert (source.git("rev-parse", "HEAD") if kind == "git" else "repo: local") in repo.read(".pre-commit-config.yaml")
    succeeds(SCRIPTS / "pre-commit", "install")
    repo.commit("Set up")
    repo.git("init", "--quiet", "--bare", tmp_path / "origin.git")
    repo.git("switch", "--quiet", "--create", "work")
    repo.edit(".markharness/knowledge/requirements/lockout/requirement.yml", "5 wrong", "3 wrong")
    repo.commit("Lock sooner")
    refused = repo.call("git", "push", tmp_path / "origin.git", "work")
    assert rules_in(refused.text) == ["error[unconfirmed-pair]"]
    for name in ("text", "markdown", "html"):
        assert "tc-login-password-locked" in succeeds(program, "impact", f"--format={name}")
    assert "<table" in succeeds(program, "coverage", "--format=html")
    assert "without its test case" in succeeds(program, "explain", "unconfirmed-pair")
    assert "format:" in succeeds(program, "knowledge", "reconcile", "--print-template")
