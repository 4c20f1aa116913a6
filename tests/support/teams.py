"""A team at work: an author with a fork, and colleagues who move `upstream/main`. What happens is chosen at random.

Each requirement and case has a file of its own, with one number for its text and one in its name. The test reads both
back from the files, so it needs none of the product to know what was reviewed.
"""

import json
import re

from fixtures.repo import Repo
from tests.support.git_hooks import install_hook
from tests.support.in_process import quickened
from tests.support.shop import trailers_in

CASES_OF = {"r1": ("c1", "c2"), "r2": ("c3",)}
REQUIREMENT_OF = {case: requirement for requirement, cases in CASES_OF.items() for case in cases}
KEYS = (*CASES_OF, *REQUIREMENT_OF)
# Most edits go here, so that they meet earlier reviews.
_BUSY_KEYS = ("r1", "r1", "r1", "c1")
_VALUES = ("value0", "value1", "value2", "value3")
_UID = "01K5A0000000000000000000"
_KNOWLEDGE = ".markharness/knowledge"


class YamlProject:
    def __init__(self):
        self.paths = {key: f"{_KNOWLEDGE}/requirements/{key}/requirement.yml" for key in CASES_OF}
        self.paths |= {key: f"{_KNOWLEDGE}/features/f/b/{key}/scenario.yml" for key in REQUIREMENT_OF}

    def files(self):
        files = {
            f"{_KNOWLEDGE}/features/f/feature.yml": f"id: f\nrequirement_uids: []\nlabel: F\naxis: []\nuid: {_UID}F1\n",
            f"{_KNOWLEDGE}/features/f/b/behavior.yml": (
                f"id: b\nfeature: f\nlabel: B\naxis: []\ndescription: B\nprocedures: {{}}\nuid: {_UID}B1\n"
            ),
        }
        for key in KEYS:
            head = f"id: {key}-name0\nuid: {_UID}{key.upper()}\nlabel: L\n"
            if key in CASES_OF:
                files[self.paths[key]] = f"{head}source: native\naxis: []\ndescription: {key} says value0\n"
            else:
                files[self.paths[key]] = (
                    f"{head}behavior: b\ndescription: D\nrequirement_uids: [{_UID}{REQUIREMENT_OF[key].upper()}]\n"
                    f"phases: [{{steps: [{{action: {key} does value0}}], results: [ok]}}]\n"
                )
        return files

    def rename(self, repo, key, number):
        substitute(repo, self.paths[key], r"name\d+", f"name{number}")

    def pair_in(self, names):
        return re.search(r"r\d(?=-name)", names)[0], re.search(r"c\d(?=-name)", names)[0]


class TrackedProject:
    def __init__(self):
        self.paths = {key: f"spec/{key}.md" for key in CASES_OF} | {
            key: f"tests/test_{key}.py" for key in REQUIREMENT_OF
        }

    def files(self):
        files = {".markharness/hooks.yml": 'track:\n  requirements: ["spec/*.md"]\n  tests: ["tests/**"]\n'}
        for key in CASES_OF:
            files[self.paths[key]] = f"# Shop\n\n## REQ-{key[1]}0\n\nFirst this.\n\nThen {key} says value0.\n"
        for key, requirement in REQUIREMENT_OF.items():
            files[self.paths[key]] = (
                f"# REQ-{requirement[1]}0\n@slow\n@flaky\ndef test_{key}_name0():\n"
                f"    start()\n    wait()\n    assert {key}() == 'value0'\n"
            )
        return files

    def rename(self, repo, key, number):
        if key in REQUIREMENT_OF:
            substitute(repo, self.paths[key], r"name\d+", f"name{number}")
            return
        for each in (key, *CASES_OF[key]):
            substitute(repo, self.paths[each], r"REQ-\d+", f"REQ-{key[1]}{number}")

    def pair_in(self, names):
        return "r" + re.search(r"REQ-(\d)", names)[1], re.search(r"c\d(?=_name)", names)[0]


def substitute(repo, path, pattern, text):
    repo.write(path, re.sub(pattern, text, repo.read(path)))


class Team:
    def __init__(self, folder, project, random):
        self.folder, self.project, self.random = folder, project, random
        self.reviewed = set()
        self.story = []
        self.upstream = Repo.init(folder / "upstream")
        for path, text in (project.files() | {".markharness/config.toml": "schema_version = 1\n"}).items():
            self.upstream.write(path, text)
        self.upstream.commit("Start")
        fork = self.upstream.clone(folder / "fork.git", "--bare")
        self.runner = quickened(self.upstream.clone(folder / "runner"))
        self.author = quickened(fork.clone(folder / "author"))
        self.author.git("remote", "add", "--fetch", "upstream", self.upstream.path)
        self.author.git("switch", "--quiet", "--create", "work", "upstream/main")
        install_hook(self.author, "pre-push", 'markharness-hooks alignment --format json "$@" > ../hook.json')

    def play(self, count):
        """A review, and then `count` things that may happen to it. Yields after each."""
        rewrites = [[self.amend], [self.move_base, self.rebase], [self.edit, self.squash]]
        others = [
            [self.move_base, self.merge],
            [self.rename],
            [self.move_base],
            [self.publish],
            [self.update_fork],
        ]
        episodes = [self.random.choice(rewrites), *self.random.sample(rewrites + others, count - 1)]
        self.random.shuffle(episodes)
        for episode in ([self.edit, self.review], *episodes):
            for move in episode:
                self.story.append((move.__name__, move()))
            yield

    def edit(self):
        change = self._change_text(self.author)
        self.author.commit("Edit")
        return change

    def rename(self):
        change = self._change_name(self.author)
        self.author.commit("Rename")
        return change

    def amend(self):
        if not self._own_commits():
            return None
        change = self._change_text_or_name(self.author)
        self.author.git("commit", "--quiet", "--all", "--amend", "--no-edit", "--allow-empty")
        return change

    def move_base(self):
        change = self._change_text_or_name(self.upstream)
        self.upstream.commit("Edit on main")
        self.author.git("fetch", "--quiet", "upstream")
        return change

    def review(self):
        lines = [line for line in trailers_in(self.author.run("review", "--print").out) if self.random.random() < 0.8]
        if lines:
            self.confirm(lines)
        return lines

    def confirm(self, lines):
        self.reviewed |= {self.texts_of(line) for line in lines}
        is_typed = self.random.random() < 0.3  # The commit-msg hook then adds the seal.
        if is_typed:
            lines = [line.rpartition(" @")[0] for line in lines]
        self.author.commit("Review", *lines, seal=is_typed)

    def rebase(self):
        return self._take_in_main("rebase", "--empty=keep")

    def merge(self):
        return self._take_in_main("merge", "--no-edit")

    def squash(self):
        if self._own_commits():
            messages = self.author.git("log", "--reverse", "--format=* %B", "upstream/main..")
            self.author.git("reset", "--quiet", "--soft", self.author.git("merge-base", "upstream/main", "HEAD"))
            self.author.commit(f"Squash\n\n{messages}\n")

    def publish(self):
        self.author.git("push", "--quiet", "--no-verify", "--force", "--set-upstream", "origin", "work")

    def update_fork(self):
        self.author.git("push", "--quiet", "--no-verify", "origin", "upstream/main:refs/heads/main")

    def texts_of(self, names):
        """The pair that `names` mentions, with the text of each side as it is now."""
        pair = self.project.pair_in(names)
        return tuple((key, re.search(r"value\d", self.author.read(self.project.paths[key]))[0]) for key in pair)

    def push_through_plain_hook(self):
        (self.folder / "hook.json").unlink(missing_ok=True)
        self.author.call("git", "push", "--dry-run", "origin", "work:refs/heads/new")
        return json.loads((self.folder / "hook.json").read_text(encoding="utf-8"))

    def push_through_pre_commit(self, *arguments):
        told = {"TO_REF": "HEAD", "LOCAL_BRANCH": "refs/heads/work", "REMOTE_BRANCH": "refs/heads/work"}
        told |= {"REMOTE_NAME": "origin", "FROM_REF": "origin/main"}
        return self.author.run("alignment", *arguments, env={f"PRE_COMMIT_{key}": value for key, value in told.items()})

    def open_pull_request(self):
        """Returns the Action's report, from a clone that is reused and never updated."""
        self.author.git("push", "--quiet", "--no-verify", "--force", "upstream", "work:refs/pull/1/head")
        pull = {"number": 1, "head": {"sha": self.author.git("rev-parse", "HEAD")}, "base": {"ref": "main"}}
        event, report = self.folder / "event.json", self.folder / "report.json"
        event.write_text(json.dumps({"pull_request": pull}), encoding="utf-8")
        variables = {"GITHUB_EVENT_NAME": "pull_request", "GITHUB_EVENT_PATH": str(event)}
        self.runner.run("github", "--dry-run", "--output", report, env=variables)
        return json.loads(report.read_text(encoding="utf-8"))

    def _change_text_or_name(self, repo):
        return self._change_text(repo) if self.random.random() < 0.7 else self._change_name(repo)

    def _change_text(self, repo):
        key = self.random.choice((*KEYS, *_BUSY_KEYS))
        path = self.project.paths[key]
        value = self.random.choice([each for each in _VALUES if each not in repo.read(path)])
        substitute(repo, path, r"value\d", value)
        return key, value

    def _change_name(self, repo):
        key, number = self.random.choice(KEYS), self.random.randrange(10)
        self.project.rename(repo, key, number)
        return key, f"name{number}"

    def _own_commits(self):
        return self.author.git("rev-list", "upstream/main..")

    def _take_in_main(self, command, option):
        side = self.random.choice(("ours", "theirs"))
        self.author.git(command, "--quiet", option, f"--strategy-option={side}", "upstream/main")
        return side
