"""Generates a packed repository of any size, with a long branch of reviewed edits."""

import hashlib
import shutil
from itertools import count
from pathlib import Path
from random import Random

from fixtures.repo import Repo
from markharness_hooks.formats.knowledge.entities import case_uid

COMMITS = 2000
CASES_PER_REQUIREMENT = 5
CASES_PER_BEHAVIOR = 5
CASES_PER_FEATURE = 20
EXTERNAL_REQUIREMENTS = 1000
NODES_PER_DOCUMENT = 100
_KNOWLEDGE = ".markharness/knowledge"


def uid(letter, number):
    return f"01K5A{letter}{number:020d}"


class Project:
    """`full` adds an identity event per entity, a binding per case and 1,000 external requirements."""

    def __init__(self, cases, *, full=False):
        self.cases = cases
        self.requirements = cases // CASES_PER_REQUIREMENT
        self.external = min(EXTERNAL_REQUIREMENTS, self.requirements // 2) if full else 0
        self.full = full
        self.name = f"{cases:,}" + (" full" if full else "")
        self._random = Random(cases)
        self._versions = count(1)

    def checkout(self, folder):
        """Generated once, and put back as it was for each run."""
        path = Path(folder, f"{self.cases}{'-full' if self.full else ''}")
        if not (path / ".git" / "generated").exists():
            shutil.rmtree(path, ignore_errors=True)
            repo = Repo.init(path)
            repo.git("config", "gc.auto", "0")
            repo.git("fast-import", "--quiet", stdin="".join(self._history()))
            repo.git("repack", "-adfq")
            repo.git("commit-graph", "write", "--reachable")  # As `git gc` does.
            repo.write(".git/generated", "")
        repo = Repo(path)
        repo.git("checkout", "--quiet", "--force", "-B", "work", "generated")
        shutil.rmtree(path / ".git" / "markharness-hooks", ignore_errors=True)
        self._random, self._versions = Random(1), count(COMMITS + 1)
        return repo

    def edit(self, *, of_case):
        """A changed file's path and text, and the message that confirms its pair."""
        case = self._random.randrange(self.external * CASES_PER_REQUIREMENT, self.cases)
        requirement = case // CASES_PER_REQUIREMENT
        version = next(self._versions)
        path, text = self._scenario(case, version) if of_case else self._requirement(requirement, version)
        case_id = f"tc-feature-{case // CASES_PER_FEATURE}-behavior-{case // CASES_PER_BEHAVIOR}-scenario-{case}"
        return path, text, f"Edit {version}\n\nSpec-Reviewed: no-change-required (req-{requirement}, {case_id})\n"

    def _history(self):
        yield _commit("main", "Add everything\n", 0)
        yield from (_file(*file) for file in self._files())
        yield "reset refs/heads/generated\nfrom refs/heads/main\n"
        for number in range(COMMITS):
            path, text, message = self.edit(of_case=number % 2)
            yield _commit("generated", message, number + 1) + _file(path, text)

    def _files(self):
        yield ".markharness/config.toml", "schema_version = 1\n"
        yield ".markharness/axes/ui.yml", "id: ui\nlabel: User interface\n"
        yield "src/app.py", "print('shop')\n"
        for first in range(0, self.external, NODES_PER_DOCUMENT):
            yield self._document(first)
        for number in range(self.requirements):
            yield self._requirement(number, 0)
            yield from self._event("requirement", "R", number, f"req-{number}")
        for number in range(self.cases // CASES_PER_FEATURE):
            yield self._feature(number)
            yield from self._event("feature", "F", number, f"feature-{number}")
        for number in range(self.cases // CASES_PER_BEHAVIOR):
            yield self._behavior(number)
            yield from self._event("behavior", "B", number, f"behavior-{number}")
        for number in range(self.cases):
            yield self._scenario(number, 0)
            yield from self._event("scenario", "S", number, f"scenario-{number}")
            if self.full:
                case = case_uid(uid("S", number))
                yield (
                    f".markharness/bindings/{case}.yml",
                    f"schema_version: 1\nrecord_kind: execution_binding\ncase_uid: {case}\nmode: automated\n",
                )

    def _document(self, number):
        first = number - number % NODES_PER_DOCUMENT
        nodes = (
            f"\n[REQUIREMENT]\nUID: REQ-{n}\nTITLE: Rule {n}\nSTATEMENT: The shop shall apply rule {n} to each order.\n"
            for n in range(first, first + NODES_PER_DOCUMENT)
        )
        return f"docs/rules-{first}.sdoc", "[DOCUMENT]\nTITLE: Rules\n" + "".join(nodes)

    def _requirement(self, number, version):
        body = (
            f"source: native\nlabel: Rule {number}\naxis: []\ndescription: |\n"
            f"  The shop shall apply rule {number} to each order, within {version} seconds of its payment.\n"
        )
        if number < self.external:
            path, text = self._document(number)
            pin = hashlib.sha1(f"blob {len(text)}\0{text}".encode()).hexdigest()
            body = f"source: external\nsource_locator: {path}\nsource_revision: {pin}\n"
            body += f"source_key: REQ-{number}\naxis: []\n"
        path = f"{_KNOWLEDGE}/requirements/req-{number}/requirement.yml"
        return path, f"id: req-{number}\n{body}uid: {uid('R', number)}\n"

    def _feature(self, number):
        link = uid("R", number * CASES_PER_FEATURE // CASES_PER_REQUIREMENT)
        return (
            f"{_KNOWLEDGE}/features/feature-{number}/feature.yml",
            f"id: feature-{number}\nrequirement_uids: [{link}]\nlabel: Feature {number}\naxis: [ui]\n"
            f"uid: {uid('F', number)}\n",
        )

    def _behavior(self, number):
        feature = number * CASES_PER_BEHAVIOR // CASES_PER_FEATURE
        return (
            f"{_KNOWLEDGE}/features/feature-{feature}/behavior-{number}/behavior.yml",
            f"id: behavior-{number}\nfeature: feature-{feature}\nlabel: Behavior {number}\naxis: []\n"
            "description: |\n  The shopper places an order.\n"
            'procedures:\n  open-cart:\n    steps:\n      - "Sign in."\n      - "Open the cart."\n'
            f"uid: {uid('B', number)}\n",
        )

    def _scenario(self, number, version):
        behavior = number // CASES_PER_BEHAVIOR
        folder = f"feature-{number // CASES_PER_FEATURE}/behavior-{behavior}/scenario-{number}"
        return (
            f"{_KNOWLEDGE}/features/{folder}/scenario.yml",
            f"id: scenario-{number}\nbehavior: behavior-{behavior}\nlabel: Scenario {number}\n"
            f"description: |\n  Order {number} is accepted.\nphases:\n  - steps:\n      - use: open-cart\n"
            f'      - action: "Pay for order {number}, and wait {version} seconds."\n'
            '    results:\n      - "The order is confirmed."\n'
            f"requirement_uids: [{uid('R', number // CASES_PER_REQUIREMENT)}]\nuid: {uid('S', number)}\n",
        )

    def _event(self, kind, letter, number, name):
        entity, event = uid(letter, number), uid(letter, number).replace("01K5A", "01K5E")
        if self.full:
            yield (
                f".markharness/identity-events/{kind}s/{entity}/{event}.yml",
                f"identity_event_uid: {event}\nentity_uid: {entity}\nentity_kind: {kind}\n"
                f"recorded_at: 2026-01-02T03:04:05Z\ntype: issued\nid: {name}\n",
            )


def _commit(branch, message, number):
    committer = f"Shop QA <qa@shop.example> {1_700_000_000 + number * 60} +0000"
    return f"commit refs/heads/{branch}\ncommitter {committer}\ndata {len(message)}\n{message}"


def _file(path, text):
    return f"M 644 inline {path}\ndata {len(text)}\n{text}\n"
