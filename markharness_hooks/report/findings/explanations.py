"""The text of each rule, from `rules.md`."""

import re
from functools import cache
from importlib.resources import files

from markharness_hooks.checks import CHECKS, all_rules, rules_of
from markharness_hooks.text import collapsed


@cache
def rule_texts() -> dict[str, str]:
    page = files("markharness_hooks.checks").joinpath("rules.md").read_text(encoding="utf-8")
    _, *parts = re.split(r"(?m)^## (.+)\n\n", page)
    return {rule: text.rstrip() for rule, text in zip(parts[::2], parts[1::2], strict=True)}


def summary(rule: str) -> str:
    return collapsed(re.split(r"(?<=\.)\s", rule_texts()[rule], maxsplit=1)[0])


def explanation(rule: str) -> str:
    check = next(check for check in CHECKS if rule in rules_of(check))
    return f"{rule} ({all_rules()[rule].severity} by default, found by `{check}`)\n\n{rule_texts()[rule]}\n"


def rule_list() -> str:
    sections = []
    for check in CHECKS:
        rows = [f"  {rule.id:24} {rule.severity:8} {summary(rule.id)}\n" for rule in rules_of(check).values()]
        sections.append(f"{check}:\n{''.join(rows)}")
    return "\n".join(sections)
