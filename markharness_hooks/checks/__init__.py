"""The table of the four checks. Each declares its rules and yields findings, and none imports another."""

from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module

from markharness_hooks.model.rules import Rule

# Each check, with the module whose `Rule` constants are its rules. A hook imports only its own check.
CHECKS = {
    "validate": "validate.rules",
    "pins": "pins",
    "trailers": "trailers",
    "alignment": "alignment.rules",
}


@cache
def rules_of(check: str) -> dict[str, Rule]:
    """By id, in the order of their declarations."""
    module = import_module(f"{__name__}.{CHECKS[check]}")
    return {str(value.id): value for value in vars(module).values() if isinstance(value, Rule)}


class _AllRules(Mapping[str, Rule]):
    """To look one rule up imports only as many checks as it takes."""

    def __getitem__(self, rule_id: str) -> Rule:
        # From the end, because what the commit-msg hook asks for is a rule of `alignment`.
        for check in reversed(CHECKS):
            if rule_id in rules_of(check):
                return rules_of(check)[rule_id]
        raise KeyError(rule_id)

    def __iter__(self) -> Iterator[str]:
        return (rule_id for check in CHECKS for rule_id in rules_of(check))

    def __len__(self) -> int:
        return sum(len(rules_of(check)) for check in CHECKS)


@cache
def all_rules() -> Mapping[str, Rule]:
    return _AllRules()
