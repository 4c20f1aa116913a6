"""Explain a rule: what it catches, why, and how to fix it. Without a rule, list them all."""

from argparse import ArgumentParser, Namespace

from markharness_hooks.checks import all_rules
from markharness_hooks.cli.output import print_text
from markharness_hooks.model.errors import CannotCheck
from markharness_hooks.report.findings.explanations import explanation, rule_list
from markharness_hooks.text import did_you_mean, quoted

EXAMPLE = "markharness-hooks explain stale-pin"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("rule", nargs="?", metavar="RULE", help="a rule id, as findings show it in brackets")


def run(arguments: Namespace) -> int:
    if arguments.rule is not None and arguments.rule not in all_rules():
        help = did_you_mean(arguments.rule, all_rules(), "list the rules with `markharness-hooks explain`")
        raise CannotCheck(f"there is no rule {quoted(arguments.rule)}", help)
    print_text(explanation(arguments.rule) if arguments.rule else rule_list())
    return 0
