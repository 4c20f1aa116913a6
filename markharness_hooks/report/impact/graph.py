"""Requirements, features and cases as a Mermaid graph, coloured by state."""

import re
from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter

from markharness_hooks.report.impact.notes import Report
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


def mermaid_graph(requirements: Sequence[Report]) -> str | None:
    """A tree for each requirement, because a state belongs to a pair and a case can be in several."""
    requirements = [each for each in requirements if each["cases"]]
    if sum(len(each["cases"]) for each in requirements) not in _READABLE_PAIRS:
        return None
    lines = []
    for r, requirement in enumerate(requirements):
        worst = min((case["status"] for case in requirement["cases"]), key=list(_COLOURS).index)
        lines.append(f"r{r}({_label(requirement['requirement_id'])}):::{worst}")
        by_feature = itemgetter("feature_id")
        for f, (feature, cases) in enumerate(groupby(sorted(requirement["cases"], key=by_feature), by_feature)):
            lines.append(f"r{r} --- r{r}f{f}({_label(feature)}):::feature")
            for c, case in enumerate(cases):
                lines.append(f"r{r}f{f} --- r{r}f{f}c{c}({_label(case['case_id'])}):::{case['status']}")
    lines += [f"classDef {name} {colours},color:#1f2328" for name, colours in _COLOURS.items()]
    return "\n  ".join([f"{_LAYOUT}\nflowchart LR", *lines])


def _label(text: str) -> str:
    """Mermaid reads Markdown, HTML and its own directives even between quotes, but not in an entity code."""
    return '"' + _NOT_PLAIN.sub(lambda found: f"#{ord(found[0])};", printable(shortened(text, 60)) or " ") + '"'
