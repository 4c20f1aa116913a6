"""The table of the four checks. Each declares its rules and yields findings, and none imports another."""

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


@cache
def all_rules() -> dict[str, Rule]:
    return {rule_id: rule for check in CHECKS for rule_id, rule in rules_of(check).items()}
