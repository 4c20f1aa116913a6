"""A job of GitHub Actions around the `github` command."""

import json
import re

from tests.github.fake_github import GIT_LOGIN, NUMBER, REPOSITORY, TOKEN
from tests.support.in_process import run_in_process


class Job:
    def __init__(self, github, folder):
        self.github, self.folder = github, folder
        self.origin = self.checkout = github.origin
        self.variables = {}

    def pull_request(self, *arguments, head=None, base_sha=None, **options):
        """Runs for the tip of `work`, or for an older `head`."""
        self.github.head = self.origin.git("rev-parse", "work")
        pull = {
            "number": NUMBER,
            "head": {"sha": head or self.github.head, "repo": {"full_name": self.github.head_repository}},
            "base": {"ref": "main", "sha": base_sha or "f" * 40},
        }
        return self.run("pull_request", {"pull_request": pull}, *arguments, **options)

    def push(self, branch, before, after, *arguments):
        event = {"ref": f"refs/heads/{branch}", "before": before, "after": after}
        return self.run("push", event | {"repository": {"default_branch": "main"}}, *arguments)

    def run(self, name, event, *arguments, as_process=False):
        """In this process unless asked otherwise, so that the waits between writes can be skipped."""
        (self.folder / "event.json").write_text(json.dumps(event), encoding="utf-8")
        for file in ("summary", "outputs"):
            (self.folder / file).write_bytes(b"")
        variables = {
            "GITHUB_ACTIONS": "true",
            "GITHUB_EVENT_NAME": name,
            "GITHUB_EVENT_PATH": str(self.folder / "event.json"),
            "GITHUB_STEP_SUMMARY": str(self.folder / "summary"),
            "GITHUB_OUTPUT": str(self.folder / "outputs"),
            "GITHUB_REPOSITORY": REPOSITORY,
            "GITHUB_API_URL": f"{self.github.url}/api/v3",
            "GITHUB_SERVER_URL": self.github.url,
            "GITHUB_RUN_ID": "99",
            "GITHUB_TOKEN": TOKEN,
            "RUNNER_TEMP": str(self.folder),
            "no_proxy": "127.0.0.1",
        } | self.variables
        if as_process:
            result = self.checkout.run("github", *arguments, env=variables)
        else:
            result = run_in_process(self.checkout, "github", *arguments, env=variables)
        for secret in (TOKEN, GIT_LOGIN.split()[1]):
            assert secret not in result.text + self.summary
        assert "internal error" not in result.text
        return result

    def check_out(self, ref=None, *, keep_credentials=True, options=()):
        """As actions/checkout does: one commit, by default the synthetic merge."""
        if ref is None:
            self.origin.git("switch", "--quiet", "--detach", "main")
            self.origin.git("merge", "--quiet", "--no-ff", "--no-edit", "work")
            self.origin.git("update-ref", ref := f"refs/pull/{NUMBER}/merge", "HEAD")
            self.origin.git("switch", "--quiet", "work")
        clone = self.checkout = self.origin.beside(self.folder / "checkout")
        clone.path.mkdir()
        clone.env["no_proxy"] = "127.0.0.1"
        header = f"http.{self.github.url}/.extraheader"
        clone.git("init", "--quiet", "--template=")
        clone.git("remote", "add", "origin", f"{self.github.url}/{REPOSITORY}")
        clone.git("config", header, f"AUTHORIZATION: {GIT_LOGIN}")
        clone.git("fetch", "--quiet", "--depth=1", *options, "origin", ref)
        clone.git("switch", "--quiet", "--detach", "FETCH_HEAD")
        if not keep_credentials:
            clone.git("config", "--unset", header)
        self.variables["GITHUB_SHA"] = clone.git("rev-parse", "HEAD")

    @property
    def summary(self):
        return (self.folder / "summary").read_text(encoding="utf-8")

    @property
    def outputs(self):
        text = (self.folder / "outputs").read_text(encoding="utf-8")
        return {name: value for name, _, value in re.findall(r"(.+)<<(\w+)\n(.*)\n\2\n", text)}

    @property
    def report(self):
        with open(self.outputs["report"], encoding="utf-8") as file:
            return json.load(file)

    @property
    def comment(self):
        [only] = self.github.comments
        return only["body"]

    def portable(self, text):
        return text.replace(self.github.url, "https://github.example") + "\n"
