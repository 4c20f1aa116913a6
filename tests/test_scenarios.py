"""The one runner for both kinds of scenario in `fixtures/scenarios/`."""

import shlex

import pytest
import yaml

from fixtures.repo import FIXTURES, on_branch
from markharness_hooks.formats.test_reports.outcomes import CASE_UID_NAME
from tests.support.baselines import assert_matches_baseline, at_path
from tests.support.shop import rules_in, states_in

HOOKS = {hook["id"]: hook for hook in yaml.safe_load((FIXTURES.parent / ".pre-commit-hooks.yaml").read_bytes())}
VERDICT_KEYS = {"exit_code", "rules", "states", "json", "contains", "lacks", "files", "no_files", "repeatable"}


@pytest.mark.golden_test("../fixtures/scenarios/*.yml")
def test_scenario(golden, request, tmp_path):
    if golden.get("case"):
        request.node.user_properties.append((CASE_UID_NAME, golden["case"]))
    project = golden.get("project", "shop")
    if project in ("shop", None):
        repo = request.getfixturevalue(project or "repo")
    else:
        repo = on_branch(tmp_path / project, project)
    repo.play(golden.get("steps") or ())
    is_hook = {"hook": True, "cli-golden": False}[golden.get("kind") or "hook"]
    if is_hook:
        result = run_hook(repo, HOOKS[golden["hook"]], golden.get("message"))
    else:
        result = repo.run(*golden["command"], stdin=golden.get("stdin") or "")

    check_verdict(golden["verdict"], result, repo)
    if golden["verdict"].get("repeatable"):
        assert repo.run(*golden["command"]) == repo.run(*golden["command"], "--no-cache") == result
    output = repo.read(golden["output_file"]) if golden.get("output_file") else result.out
    if is_hook or not output:
        output = result.text
    name = golden.path.stem + (".json" if output.startswith("{") else ".txt")
    assert_matches_baseline(name, output, (golden.get("normalize") or {}).get("exclude_paths", ()))


def run_hook(repo, hook, message):
    """With the arguments and the environment that Git and pre-commit give that stage."""
    arguments, env = shlex.split(hook["entry"])[1:], {"PRE_COMMIT": "1"}
    [stage] = hook["stages"]
    if stage in ("pre-commit", "commit-msg"):
        repo.git("add", "--all")
        env["GIT_INDEX_FILE"] = ".git/index"
    if stage == "commit-msg":
        repo.write(".git/COMMIT_EDITMSG", message)
        arguments.append(".git/COMMIT_EDITMSG")
    if stage == "pre-push":
        branch = repo.git("symbolic-ref", "HEAD")
        env.update(PRE_COMMIT_TO_REF=repo.git("rev-parse", "HEAD"), PRE_COMMIT_REMOTE_NAME="origin")
        env.update(PRE_COMMIT_LOCAL_BRANCH=branch, PRE_COMMIT_REMOTE_BRANCH=branch)
    return repo.run(*arguments, env=env)


def check_verdict(verdict, result, repo):
    assert verdict.keys() <= VERDICT_KEYS
    assert result.code == verdict["exit_code"], result.text
    if "rules" in verdict:
        assert rules_in(result.text) == verdict["rules"]
    if "states" in verdict:
        assert {" ".join(pair): state for pair, state in states_in(result.json).items()} == verdict["states"]
    for path, expected in verdict.get("json", {}).items():
        assert at_path(result.json, path) == expected, path
    for piece in verdict.get("contains", ()):
        assert piece in result.text
    for piece in verdict.get("lacks", ()):
        assert piece not in result.text
    for path, piece in verdict.get("files", {}).items():
        assert piece in repo.read(path)
    for path in verdict.get("no_files", ()):
        assert not repo.file(path).exists()
