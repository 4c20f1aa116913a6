"""The example workflows under act. `run.py` starts these tests; the name keeps them out of the usual suite."""

import base64
import json
import shutil
import sys

import pytest
import yaml

from fixtures.demo import build_demo
from tests.github.fake_github import NUMBER, REPOSITORY, TOKEN, FakeGitHub
from tests.live.gitea import LOGIN, URL, running_gitea, wait_until
from tests.live.run import BUILD, ROOT
from tests.support.shop import trailers_in

WORKFLOWS = ROOT / "docs" / "workflows"
ACTION = "OWNER/markharness-hooks@REF"
# Stand-ins for the artifact actions, which act would have to download. A folder takes the place of GitHub's store.
ARTIFACT_STEPS = {
    "upload": 'mkdir -p "$STORE/$NAME" && cp "$WHERE" "$STORE/$NAME"',
    "download": 'cp -r "$STORE/$NAME" "$WHERE"',
}


@pytest.fixture(autouse=True)
def loopback_only():
    with open("/proc/net/route", encoding="ascii") as routes:
        assert len(routes.readlines()) <= 1, "start these tests with `python -m tests.live.run`"


@pytest.fixture
def demo(tmp_path):
    return build_demo(tmp_path / "demo")


def act(checkout, workflow, name, event, *, server, api, token, **inputs):
    """Runs an example workflow, with this repository's Action copied into the checkout."""
    action = checkout.path / ".action"
    shutil.copytree(ROOT / "markharness_hooks", action / "markharness_hooks", dirs_exist_ok=True)
    for file in ("action.yml", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / file, action)
    for module in ("venv", "pip", "markharness_hooks"):
        checkout.write(f"{module}.py", "raise SystemExit('a module of the checkout was run')")
    folder = checkout.path.parent
    (folder / "workflow.yml").write_text(yaml.safe_dump(localised(workflow, inputs)), encoding="utf-8")
    (folder / "event.json").write_text(json.dumps(event), encoding="utf-8")
    variables = {
        "GITHUB_API_URL": api,
        "GITHUB_SERVER_URL": server,
        "GITHUB_REPOSITORY": REPOSITORY,
        "PIP_NO_INDEX": "1",
        "PIP_FIND_LINKS": BUILD / "wheels",
        "STORE": folder / "artifacts",
    }
    options = [
        *("-W", folder / "workflow.yml", "-e", folder / "event.json", "-P", "ubuntu-latest=-self-hosted"),
        *("--action-offline-mode", "--container-daemon-socket", "-", "--no-cache-server"),
        *("--cache-server-addr", "127.0.0.1", "--artifact-server-addr", "127.0.0.1", "-s", f"GITHUB_TOKEN={token}"),
        *("--local-repository", f"actions/setup-python@v7={stub_action(folder)}"),
        *(f"--env={key}={value}" for key, value in variables.items()),
    ]
    home = {"HOME": str(folder), "XDG_CACHE_HOME": str(folder / "cache"), "XDG_CONFIG_HOME": str(folder / "config")}
    result = checkout.call("act", name, *options, env=home | {"ACT_DISABLE_VERSION_CHECK": "1", "no_proxy": "*"})
    print(result.text)
    return result


def stub_action(folder):
    """In place of setup-python, which would download a Python: it names this one."""
    (folder / "setup-python").mkdir(exist_ok=True)
    action = {
        "name": "setup-python",
        "inputs": {"python-version": {}, "update-environment": {}},
        "outputs": {"python-path": {"value": sys.executable}},
        "runs": {"using": "composite", "steps": [{"run": "true", "shell": "bash"}]},
    }
    (folder / "setup-python" / "action.yml").write_text(yaml.safe_dump(action), encoding="utf-8")
    return folder / "setup-python"


def localised(name, inputs):
    workflow = yaml.safe_load((WORKFLOWS / name).read_text(encoding="utf-8").replace("\non:", "\n'on':"))
    [job] = workflow["jobs"].values()
    if not job["steps"][0]["uses"].startswith("actions/checkout"):
        job["steps"].insert(0, {"uses": "actions/checkout@v7"})  # Brings `.action` along.
    for step in job["steps"]:
        if step["uses"] == ACTION:
            step.update({"id": "impact", "uses": "./.action", "with": step.get("with", {}) | inputs})
        elif "-artifact@" in step["uses"]:
            given, kind = step.pop("with"), step.pop("uses").removeprefix("actions/").partition("-")[0]
            step.update(run=ARTIFACT_STEPS[kind], env={"NAME": given["name"], "WHERE": given["path"]})
    names = ("unconfirmed", "followed-up", "confirmed", "stale-pins")
    shown = " ".join(f"{name}=${{{{ steps.impact.outputs.{name} }}}}" for name in names)
    job["steps"].append({"if": "always()", "run": f"echo 'outputs: {shown}'"})
    return workflow


def test_the_example_workflows_pass_actionlint(repo):
    shutil.copy(ROOT / "action.yml", repo.path)
    for file in WORKFLOWS.iterdir():
        repo.write(f".github/workflows/{file.name}", file.read_text(encoding="utf-8").replace(ACTION, "./"))
    result = repo.call("actionlint")
    assert result.code == 0, result.text


def test_one_comment_on_gitea_from_a_shallow_checkout_without_credentials(demo, tmp_path):
    with running_gitea() as gitea:
        remote, api = f"{URL}/{REPOSITORY}.git", f"/repos/{REPOSITORY}"
        login = base64.b64encode(f"{LOGIN}:{gitea.token}".encode()).decode()
        git = ("-c", f"http.extraheader=Authorization: Basic {login}")
        demo.env["no_proxy"] = "*"
        demo.git(*git, "push", remote, "main", "work")
        wait_until(lambda: len(gitea.call("GET", f"{api}/branches") or ()) == 2, "Gitea shows no branches")
        gitea.call("POST", f"{api}/pulls", {"title": "Demo", "base": "main", "head": "work"})
        for number in range(105):
            gitea.call("POST", f"{api}/issues/1/comments", {"body": f"Remark {number}"})

        def run_job(name):
            head = demo.git("rev-parse", "work")
            wait_until(lambda: gitea.call("GET", f"{api}/pulls/1")["head"]["sha"] == head, "Gitea missed the push")
            demo.git(*git, "clone", "--depth=1", "--branch=work", remote, tmp_path / name)
            event = {"pull_request": gitea.call("GET", f"{api}/pulls/1")}
            where = {"server": URL, "api": f"{URL}/api/v1", "token": gitea.token}
            result = act(demo.beside(tmp_path / name), "markharness.yml", "pull_request", event, **where, login=LOGIN)
            [comment] = gitea.call("GET", f"{api}/issues/1/comments")[105:]
            return result, comment

        result, first = run_job("first")
        assert result.code == 1
        assert "outputs: unconfirmed=2 followed-up=2 confirmed=1 stale-pins=1" in result.text
        assert "2 test cases may have been forgotten" in first["body"]

        result, again = run_job("again")
        assert "The comment is up to date." in result.text
        assert again == first

        demo.run("pins", "--fix")
        demo.commit("Review", *trailers_in(first["body"]))
        demo.git(*git, "push", remote, "work")
        result, last = run_job("last")
        assert (result.code, last["id"]) == (0, first["id"])
        assert "every pair is confirmed" in last["body"]


def test_the_recipe_for_forks(demo):
    with FakeGitHub(demo) as github:
        github.head, github.head_repository = demo.git("rev-parse", "work"), "stranger/shop"
        fork = {"full_name": github.head_repository}
        where = {"server": github.url, "api": f"{github.url}/api/v3", "token": TOKEN, "python": sys.executable}
        pull = {"number": NUMBER, "head": {"sha": github.head, "ref": "work", "repo": fork}, "base": {"ref": "main"}}
        assert act(demo, "fork-check.yml", "pull_request", {"pull_request": pull}, **where).code == 1
        assert github.requests == []

        run = {"id": 1, "event": "pull_request", "conclusion": "failure", "head_sha": github.head}
        event = {"workflow_run": run | {"head_branch": "work", "head_repository": fork}}
        assert act(demo, "fork-comment.yml", "workflow_run", event, **where).code == 0
        assert "2 test cases may have been forgotten" in github.comments[0]["body"]
        assert (len(github.comments), len(github.review_comments)) == (1, 3)
