"""Requirements, features and cases as a Mermaid graph, coloured by state."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from markharness_hooks.model.payloads.impact import ImpactPair, ImpactRequirement
from markharness_hooks.text import printable, shortened

# One pair is no graph, and many are a wall.
_READABLE_PAIRS = range(2, 11)
_COLOURS = {
    "unconfirmed": "fill:#ffebe9,stroke:#cf222e",
    "followed_up": "fill:#fff8c5,stroke:#9a6700",
    "confirmed": "fill:#dafbe1,stroke:#1a7f37",
    "feature": "fill:#f6f8fa,stroke:#818b98",
}
_NOT_PLAIN = re.compile(r"[^\w-]|(?<![^\W_])_|_(?![^\W_])")
_LAYOUT = '%%{init: {"flowchart": {"nodeSpacing": 10, "rankSpacing": 36, "padding": 6, "wrappingWidth": 480}}}%%'


def mermaid_graph(requirements: Sequence[ImpactRequirement]) -> str | None:
    """A tree for each requirement, because a state belongs to a pair and a case can be in several."""
    trees = [(each, [case for case in each["cases"] if not case.get("advisory")]) for each in requirements]
    trees = [(requirement, cases) for requirement, cases in trees if cases]
    if sum(len(cases) for _, cases in trees) not in _READABLE_PAIRS:
        return None
    lines: list[str] = []
    for number, (requirement, cases) in enumerate(trees):
        lines += _tree(f"r{number}", requirement, cases)
    lines += [f"classDef {name} {colours},color:#1f2328" for name, colours in _COLOURS.items()]
    return "\n  ".join([f"{_LAYOUT}\nflowchart LR", *lines])


def _tree(root: str, requirement: ImpactRequirement, cases: list[ImpactPair]) -> Iterator[str]:
    worst = min((case["status"] for case in cases), key=list(_COLOURS).index)
    yield f"{root}({_label(requirement.get('known_as', requirement['requirement_id']))}):::{worst}"
    for group_number, (group, members) in enumerate(groupby(sorted(cases, key=_group_of), _group_of)):
        branch = f"{root}f{group_number}"
        yield f"{root} --- {branch}({_label(group)}):::feature"
        for number, case in enumerate(members):
            name = case["case_id"].removeprefix(f"{group}::")
            yield f"{branch} --- {branch}c{number}({_label(name)}):::{case['status']}"


def _group_of(case: ImpactPair) -> str:
    """A tracked case has no feature, so its file stands in."""
    return case["feature_id"] or case["case_id"].partition("::")[0]


def _label(text: str) -> str:
    """Mermaid reads Markdown, HTML and its own directives even between quotes, but not in an entity code."""
    return '"' + _NOT_PLAIN.sub(lambda found: f"#{ord(found[0])};", printable(shortened(text, 60)) or " ") + '"'
