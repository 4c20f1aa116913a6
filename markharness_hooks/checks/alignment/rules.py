"""The rules of `alignment`."""

from markharness_hooks.analysis.alignment import Concern
from markharness_hooks.model.rules import Rule, Severity

UNCONFIRMED_PAIR = Rule(Concern.UNCONFIRMED, Severity.ERROR, shown_by_impact=True)
NEW_CASE = Rule(Concern.NEW_CASE, Severity.WARNING, shown_by_impact=True)
FOLLOWED_UP_PAIR = Rule(Concern.BOTH_CHANGED, Severity.WARNING, shown_by_impact=True)
REMOVED_LINK = Rule("removed-link", Severity.WARNING)
REMOVED_CASE = Rule("removed-case", Severity.WARNING)
REMOVED_PROJECT = Rule("removed-project", Severity.WARNING)
UNTESTED_REQUIREMENT = Rule("untested-requirement", Severity.WARNING)
UNREADABLE_HISTORY = Rule("unreadable-history", Severity.WARNING)
NEW_PAIRS = Rule(Concern.BOTH_NEW, Severity.NOTE, shown_by_impact=True)
CASE_ONLY = Rule(Concern.CASE_ONLY, Severity.NOTE, shown_by_impact=True)
ADDED_LINK = Rule("added-link", Severity.NOTE, shown_by_impact=True)
CONFIG_CHANGED = Rule("config-changed", Severity.NOTE, shown_by_impact=True)
NOTHING_COMPARED = Rule("nothing-compared", Severity.NOTE, shown_by_impact=True)
