"""Turns the cases named on a command line into the UIDs that bindings and scopes store."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from markharness_hooks.model.cases import Case
from markharness_hooks.model.errors import Refused
from markharness_hooks.project.bindings import LONGEST_NAME
from markharness_hooks.project.names import case_hint
from markharness_hooks.project.snapshot import Snapshot
from markharness_hooks.project.soundness import require_sound
from markharness_hooks.text import listed, quoted


def case_uids_named(project: Snapshot, names: Sequence[str]) -> tuple[list[str], list[str]]:
    """The UID for each case id or UID, and those of them that no case has.

    Like the Rust tool, this accepts an unknown UID: its case may be on another branch.
    """
    by_id = defaultdict(list)
    for unit in project.knowledge.feature_units.units_that_may_hold("case_id", names):
        for case in unit.cases:
            by_id[case.id].append(case)
    existing = set(project.knowledge.feature_units.values("case_uid"))
    uids = []
    for name in names:
        if name.startswith("tc-"):
            uids.append(_uid_of(project, name, by_id[name]))
        else:
            uids.append(name.lower() if name.lower() in existing else _storable(name))
    return uids, [uid for uid in dict.fromkeys(uids) if uid not in existing]


def require_uids(cases_without_uid: Iterable[str]) -> None:
    if names := listed(cases_without_uid):
        raise Refused(
            f"a case without a UID cannot be recorded: {names}",
            "give its scenario one with `markharness-hooks validate --fix`",
        )


def _uid_of(project: Snapshot, case_id: str, cases: Sequence[Case]) -> str:
    if len(cases) != 1:
        require_sound(project)  # An unreadable file or a duplicate is the better explanation.
        raise Refused(f"there is no test case {quoted(case_id)}", case_hint(project, case_id, []))
    uid = cases[0].uid
    require_uids(() if uid else [case_id])
    return str(uid)


def _storable(uid: str) -> str:
    """A UID becomes a binding's file name."""
    is_plain = uid.strip() == uid and uid.isprintable() and set(uid).isdisjoint("/\\:") and not uid.startswith(".")
    if not is_plain or not 0 < len(uid.encode()) <= LONGEST_NAME:
        raise Refused(f"{quoted(uid)} cannot be a case UID", "give a case id or a case UID")
    return uid
