"""Random histories of a small project, and a slow, obvious model of what the rules say about them."""

from typing import NamedTuple

REQUIREMENTS, CASES = ("R1", "R2", "R3"), ("S1", "S2", "S3", "S4")
EXTERNAL = "R3"
UID = "01K5A0000000000000000000"


class Thing(NamedTuple):
    text: int = 0
    name: int = 0
    links: tuple = ()
    feature: int = 0
    broken: bool = False
    uses_procedure: bool = False


class Commit(NamedTuple):
    parents: tuple
    state: dict
    trailers: list  # Each is a tuple of one or two keys.
    date: int


def random_history(random, length, *, tracked=False):
    """With `tracked`, the same things are written as Markdown and pytest files instead of YAML."""
    state = {key: Thing() for key in REQUIREMENTS} | {"procedure": Thing()}
    if tracked:
        state["tracked"] = Thing()
    for key in CASES:
        state[key] = Thing(links=_links(random), feature=random.randrange(2), uses_procedure=random.random() < 0.4)
    commits = [Commit((), state, [], random.randrange(1000))]
    for number in range(1, length):
        recent = range(max(0, number - 5), number)
        parents = tuple(random.sample(recent, 2 if number > 2 and random.random() < 0.35 else 1))
        keys = sorted({key for parent in parents for key in commits[parent].state})
        state = {key: thing for key in keys if (thing := commits[random.choice(parents)].state.get(key))}
        state = {key: thing._replace(broken=False) for key, thing in state.items()}
        for _ in range(random.choice((0, 0, 1, 1, 2))):
            _edit(random, state)
        trailers = [_trailer(random, state) for _ in range(random.choice((0, 1, 1, 2)))]
        commits.append(Commit(parents, state, trailers, random.randrange(1000)))
    return commits


def _links(random):
    return tuple(random.sample(REQUIREMENTS, random.choice((1, 1, 2))))


def _edit(random, state):
    key = random.choice((*REQUIREMENTS, *CASES, "procedure"))
    thing = state.get(key) or Thing(links=_links(random) if key in CASES else ())
    edits = [{"text": random.randrange(3)}] * 4
    if key != "procedure":
        edits += [{"name": random.randrange(2)}, {"broken": True}, None]
    if key in CASES:
        edits += [{"links": _links(random)}, {"feature": random.randrange(2)}]
    edit = random.choice(edits)
    # A test file that does not parse is one case, and so is nothing that the model knows.
    if edit is None or ("broken" in edit and key in CASES and "tracked" in state):
        state.pop(key, None)
    else:
        state[key] = thing._replace(**edit)


def _trailer(random, state):
    case = random.choice(CASES)
    requirement = random.choice(state[case].links if case in state and random.random() < 0.9 else REQUIREMENTS)
    return random.choice([(requirement, case)] * 3 + [(case, requirement), (requirement,), (case,)])


def name_of(state, key):
    thing = state.get(key, Thing())
    own = f"{key.lower()}n{thing.name}"
    if "tracked" in state:
        return f"{key}-{thing.name}" if key in REQUIREMENTS else f"tests/test_f{thing.feature}.py::test_{own}"
    return own if key in REQUIREMENTS else f"tc-f{thing.feature}-b-{own}"


def files_of(state):
    return _tracked_files(state) if "tracked" in state else _yaml_files(state)


def _tracked_files(state):
    files = {".markharness/config.toml": "", ".markharness/hooks.yml": "track: {requirements: [docs], tests: [tests]}"}
    for key, thing in sorted(state.items()):
        if key in REQUIREMENTS:
            conflict = "\n<<<<<<< HEAD\nOurs\n=======\nTheirs\n>>>>>>> other\n" if thing.broken else ""
            files[f"docs/{key}.md"] = f"## {name_of(state, key)}\n\nRule {key} says t{thing.text}.\n{conflict}"
        elif key in CASES:
            path, name = name_of(state, key).split("::")
            mentions = " ".join(name_of(state, link) for link in thing.links)
            procedure = state["procedure"].text if thing.uses_procedure else None
            test = f"def {name}():  # {mentions}\n    assert check({key.lower()}, {thing.text}, {procedure})\n\n"
            files[path] = files.get(path, "") + test
    return files


def _yaml_files(state):
    base = ".markharness/knowledge"
    files = {".markharness/config.toml": ""}
    statement = state.get(EXTERNAL, Thing()).text
    files["spec.sdoc"] = (
        f"[DOCUMENT]\nTITLE: T{state['procedure'].text}\n\n[REQUIREMENT]\nUID: X\nSTATEMENT: t{statement}\n"
    )
    for number in range(2):
        files[f"{base}/features/f{number}/feature.yml"] = (
            f"id: f{number}\nrequirement_uids: []\nlabel: F\naxis: []\nuid: {UID}F{number}\n"
        )
        files[f"{base}/features/f{number}/b/behavior.yml"] = (
            f"id: b\nfeature: f{number}\nlabel: B\naxis: []\ndescription: B\n"
            f"procedures: {{p: {{steps: [p{state['procedure'].text}]}}}}\nuid: {UID}B{number}\n"
        )
    for key, thing in state.items():
        own = f"{key.lower()}n{thing.name}"
        head = f"id: {own}\nuid: {UID}{key}\n" + ("[\n" if thing.broken else "")
        if key in CASES:
            steps = ("{use: p}, " if thing.uses_procedure else "") + f"{{action: t{thing.text}}}"
            files[f"{base}/features/f{thing.feature}/b/{own}/scenario.yml"] = (
                f"{head}behavior: b\nlabel: S\ndescription: S\nphases: [{{steps: [{steps}], results: [r]}}]\n"
                f"requirement_uids: [{', '.join(UID + link for link in thing.links)}]\n"
            )
        elif key in REQUIREMENTS:
            body = f"source: native\nlabel: t{thing.text}"
            if key == EXTERNAL:
                body = "source: external\nsource_locator: spec.sdoc\nsource_revision: x\nsource_key: X"
            files[f"{base}/requirements/{key.lower()}/requirement.yml"] = f"{head}{body}\naxis: []\n"
    return files


def import_history(repo, commits):
    """Commit N becomes the branch `cN`."""
    stream = []
    for number, commit in enumerate(commits):
        lines = (", ".join(name_of(commit.state, key) for key in trailer) for trailer in commit.trailers)
        message = f"Commit {number}\n\n" + "".join(f"Spec-Reviewed: no-change-required ({line})\n" for line in lines)
        stream.append(
            f"commit refs/heads/c{number}\nmark :{number + 1}\n"
            f"committer Shop QA <qa@shop.example> {1_700_000_000 + commit.date * 1000} +0000\n"
            f"data {len(message)}\n{message}"
        )
        stream += [f"{'merge' if at else 'from'} :{parent + 1}\n" for at, parent in enumerate(commit.parents)]
        stream.append("deleteall\n")
        stream += [f"M 644 inline {p}\ndata {len(text)}\n{text}\n" for p, text in files_of(commit.state).items()]
    repo.git("fast-import", "--quiet", "--force", stdin="".join(stream))


def ancestors(commits, number):
    found = {number}
    for later in range(number, -1, -1):
        if later in found:
            found.update(commits[later].parents)
    return found


def content(state, key):
    thing = state.get(key)
    if thing is None or thing.broken:
        return None
    return thing.text, state["procedure"].text if thing.uses_procedure else None


def linked_pairs(state):
    return [(r, c) for c in CASES if content(state, c) for r in state[c].links if content(state, r)]


def resolved_pair(commits, commit, trailer):
    pairs = [pair for pair in linked_pairs(commit.state) if set(trailer) <= set(pair)]
    if len(pairs) > 1 and len(commit.parents) == 1:
        before = commits[commit.parents[0]].state
        partners = {pair: (set(pair) - set(trailer)).pop() for pair in pairs}
        pairs = [pair for pair, key in partners.items() if content(before, key) != content(commit.state, key)]
    return pairs[0] if len(pairs) == 1 else None


def expected(commits, base, head):
    """The state of each pair, the number of commits in the range, and the number of rejected trailers."""
    common = ancestors(commits, base) & ancestors(commits, head)
    merge_bases = [c for c in common if not any(c in ancestors(commits, other) for other in common - {c})]
    in_range = ancestors(commits, head) - common
    confirmed, rejected = set(), 0
    for number in in_range:
        for trailer in commits[number].trailers:
            pair = resolved_pair(commits, commits[number], trailer)
            rejected += pair is None
            later = [commits[d].state for d in in_range if number in ancestors(commits, d)]
            if pair and all(content(s, key) == content(commits[number].state, key) for s in later for key in pair):
                confirmed.add(pair)
    now = commits[head].state
    states = {}
    for pair in linked_pairs(now):
        earlier = [commits[number].state for number in merge_bases]
        changed = [[content(state, key) != content(now, key) for key in pair] for state in earlier]
        if not any(map(any, changed)):
            continue
        together = [state for state, sides in zip(earlier, changed, strict=True) if all(sides)]
        if pair in confirmed:
            allowed = {"confirmed"}
        elif not any(not any(key in state and state[key].broken for key in pair) for state in together):
            allowed = {"unconfirmed"}
        elif all(any(thing.broken for thing in state.values()) for state in together):
            allowed = {"followed_up", "unconfirmed"}  # What looks new could be another, unreadable file that moved.
        else:
            allowed = {"followed_up"}
        states[name_of(now, pair[0]), name_of(now, pair[1])] = allowed
    return states, len(in_range), rejected
