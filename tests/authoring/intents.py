"""Short cuts for tests that write knowledge in the `shop` project."""

import json

import yaml

KNOWLEDGE = ".markharness/knowledge"
HEADER = {"format": "markharness/knowledge-intent/v1", "mode": "merge"}
PHASES = [{"steps": [{"action": "Act."}], "results": ["Seen."]}]


def uid(suffix):
    """The shop's UIDs end in R1 to R4, F1 to F3, B1 to B3 and S1 to S6."""
    return f"01K5A0000000000000000000{suffix}"


def scenario(name, **fields):
    return {"id": name, "description": "Shown.", "phases": PHASES, **fields}


def in_pay(*scenarios, **behavior):
    """The features of an Intent that reaches into the behavior `checkout/pay`."""
    return [{"uid": uid("F1"), "behaviors": [{"uid": uid("B1"), "scenarios": list(scenarios), **behavior}]}]


def reconcile(repo, *options, **lists):
    return repo.run("knowledge", "reconcile", "-", *options, stdin=json.dumps(HEADER | lists, indent=1))


def apply(repo, **lists):
    result = reconcile(repo, "--json", **lists)
    assert result.code == 0, result.text
    return result.json


def problems(repo, **lists):
    """Also makes sure that nothing was written."""
    before = files_of(repo)
    result = reconcile(repo, "--json", **lists)
    assert result.code == 1, result.text
    assert files_of(repo) == before
    return [f"{each['code']} {each['location']}" for each in result.json["diagnostics"]]


def files_of(repo):
    files = (path for path in repo.file(".markharness").rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in files if path.name != ".identity.lock"}


def fields(repo, path):
    return yaml.safe_load(repo.read(path if path.isupper() else f"{KNOWLEDGE}/{path}"))


def events(repo, entity_uid):
    paths = repo.file(".markharness/identity-events").glob(f"*/{entity_uid}/*.yml")
    found = (yaml.safe_load(path.read_bytes()) for path in paths)
    return sorted(" ".join(each[key] for key in ("type", "id", "from_id", "to_id") if key in each) for each in found)


def assert_valid(repo):
    assert repo.run("validate") == (0, "", "")
