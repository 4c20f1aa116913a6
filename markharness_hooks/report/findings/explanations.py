"""The text of each rule, from `rules.md`."""

import re
from functools import cache
from importlib.resources import files

from markharness_hooks.rules import RULES, RULES_BY_CHECK
from markharness_hooks.text import collapsed


@cache
def rule_texts() -> dict[str, str]:
    page = files("markharness_hooks").joinpath("rules.md").read_text(encoding="utf-8")
    _, *parts = re.split(r"(?m)^## (.+)\n\n", page)
    return {rule: text.rstrip() for rule, text in zip(parts[::2], parts[1::2], strict=True)}


def summary(rule: str) -> str:
    return collapsed(re.split(r"(?<=\.)\s", rule_texts()[rule], maxsplit=1)[0])


def explanation(rule: str) -> str:
    check = next(check for check, rules in RULES_BY_CHECK.items() if rule in rules)
    return f"{rule} ({RULES[rule]} by default, found by `{check}`)\n\n{rule_texts()[rule]}\n"


def rule_list() -> str:
    sections = (
        f"{check}:\n" + "".join(f"  {rule:24} {severity:8} {summary(rule)}\n" for rule, severity in rules.items())
        for check, rules in RULES_BY_CHECK.items()
    )
    return "\n".join(sections)
