"""The rules of `alignment`."""

from markharness_hooks.analysis.alignment import Concern
from markharness_hooks.model.rules import Rule, Severity

UNCONFIRMED_PAIR = Rule(Concern.UNCONFIRMED, Severity.ERROR, shown_by_impact=True)
NEW_CASE = Rule(Concern.NEW_CASE, Severity.WARNING, shown_by_impact=True)
FOLLOWED_UP_PAIR = Rule(Concern.BOTH_CHANGED, Severity.WARNING, shown_by_impact=True)
PARTLY_FOLLOWED_UP = Rule(Concern.OTHER_CASE_CHANGED, Severity.WARNING, shown_by_impact=True)
BASE_CHANGED = Rule("base-changed", Severity.WARNING, headline="the base branch has since changed a pair")
WEAKENED_SETTINGS = Rule("weakened-settings", Severity.WARNING, headline="`hooks.yml` was relaxed")
REMOVED_LINK = Rule("removed-link", Severity.WARNING)
REMOVED_CASE = Rule("removed-case", Severity.WARNING)
REMOVED_REQUIREMENT = Rule("removed-requirement", Severity.WARNING)
REMOVED_BINDING = Rule("removed-binding", Severity.WARNING)
REMOVED_PROJECT = Rule("removed-project", Severity.WARNING)
UNTESTED_REQUIREMENT = Rule("untested-requirement", Severity.WARNING)
AMBIGUOUS_MENTION = Rule("ambiguous-mention", Severity.WARNING)
AUTOMATION_UNCHANGED = Rule("automation-unchanged", Severity.WARNING)
AUTOMATION_REMOVED = Rule("automation-removed", Severity.WARNING)
UNPARSED_TEST = Rule("unparsed-test", Severity.WARNING)
UNREADABLE_HISTORY = Rule("unreadable-history", Severity.WARNING)
NEW_PAIRS = Rule(Concern.BOTH_NEW, Severity.NOTE, shown_by_impact=True)
CASE_ONLY = Rule(Concern.CASE_ONLY, Severity.NOTE, shown_by_impact=True)
ADDED_LINK = Rule("added-link", Severity.NOTE, shown_by_impact=True)
REFINED_REQUIREMENT = Rule("refined-requirement", Severity.NOTE)
CONFIG_CHANGED = Rule("config-changed", Severity.NOTE, shown_by_impact=True)
NOTHING_COMPARED = Rule("nothing-compared", Severity.NOTE, shown_by_impact=True)
