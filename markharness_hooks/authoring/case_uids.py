"""Turns the cases named on a command line into the UIDs that bindings and scopes store."""

from collections.abc import Iterable, Sequence

from markharness_hooks.model.errors import Refused
from markharness_hooks.project.bindings import LONGEST_NAME
from markharness_hooks.project.names import case_hint, cases_meant_by
from markharness_hooks.project.snapshot import Snapshot
from markharness_hooks.project.soundness import require_sound
from markharness_hooks.text import listed, quoted


def case_uids_named(project: Snapshot, names: Sequence[str]) -> tuple[list[str], list[str]]:
    """The UID for each name, and those of the UIDs that no case has.

    Like the Rust tool, this accepts an unknown UID: its case may be on another branch.
    """
    existing = set(project.knowledge.case_uids())
    uids = [name.lower() if name.lower() in existing else _uid_for(project, name) for name in names]
    return uids, [uid for uid in dict.fromkeys(uids) if uid not in existing]


def require_uids(cases_without_uid: Iterable[str]) -> None:
    names = listed(cases_without_uid)
    if names:
        raise Refused(
            f"a case without a UID cannot be recorded: {names}",
            "give its scenario one with `markharness-hooks validate --fix`",
        )


def _uid_for(project: Snapshot, name: str) -> str:
    cases = cases_meant_by(project, name)
    if not cases and not name.startswith("tc-"):
        _require_file_name(name)
        return name
    if len(cases) != 1:
        require_sound(project)  # An unreadable file or a duplicate is the better explanation.
    if not cases:
        raise Refused(f"there is no test case {quoted(name)}", case_hint(project, name, []))
    if len(cases) > 1:
        raise Refused(f"{quoted(name)} is ambiguous", f"name one of {listed(case.id for case in cases)}")
    [case] = cases
    if case.is_tracked:
        raise Refused(
            f"{quoted(case.id)} is tracked in place, and bindings and scopes hold only YAML cases",
            "leave it out; `markharness-hooks results` finds a tracked test by its file and name",
        )
    if not case.uid:
        require_uids([case.id])
    return str(case.uid)


def _require_file_name(uid: str) -> None:
    """A UID becomes a binding's file name."""
    is_plain = uid.strip() == uid and uid.isprintable() and set(uid).isdisjoint("/\\:") and not uid.startswith(".")
    if not is_plain or not 0 < len(uid.encode()) <= LONGEST_NAME:
        raise Refused(f"{quoted(uid)} cannot be a case UID", "give a case id or a case UID")
