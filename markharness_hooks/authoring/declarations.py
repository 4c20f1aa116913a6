"""Writes bindings and release scopes."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from markharness_hooks.authoring.working_copy import WorkingCopy
from markharness_hooks.authoring.yaml_text.edit import edit_fields
from markharness_hooks.authoring.yaml_text.emit import emit_record
from markharness_hooks.errors import Refused
from markharness_hooks.knowledge.bindings import LONGEST_NAME, Binding, binding_record, scope_record
from markharness_hooks.knowledge.documents import read_document
from markharness_hooks.knowledge.entities import Case
from markharness_hooks.knowledge.names import case_hint
from markharness_hooks.knowledge.paths import in_project
from markharness_hooks.knowledge.snapshot import Snapshot
from markharness_hooks.runner.soundness import require_sound
from markharness_hooks.text import listed, printable, quoted


class Written(NamedTuple):
    path: str  # From the Git top level.
    changed: bool
    earlier: Mapping[str, Any]  # The well-formed fields of the file that was there.

    def describe(self) -> str:
        return f"{'wrote' if self.changed else 'no change to'} {printable(self.path)}"


def case_uids_named(project: Snapshot, names: Sequence[str]) -> tuple[list[str], list[str]]:
    """The UID for each case id or UID, and those of them that no case has.

    Like the Rust tool, this accepts an unknown UID: its case may be on another branch.
    """
    by_id = defaultdict(list)
    for unit in project.feature_units.units_that_may_hold("case_id", names):
        for case in unit.cases:
            by_id[case.id].append(case)
    existing = set(project.feature_units.values("case_uid"))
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


def set_binding(copy: WorkingCopy, binding: Binding) -> Written:
    return _replace(copy, "binding", f"bindings/{binding.case_uid}.yml", binding_record(binding))


def set_scope(copy: WorkingCopy, release_id: str, case_uids: Iterable[str]) -> Written:
    """The caller has passed the id through `require_release_id`, before opening the project made a lock file."""
    return _replace(copy, "release", f"releases/{release_id}.yml", scope_record(release_id, sorted(set(case_uids))))


def _uid_of(project: Snapshot, case_id: str, cases: list[Case]) -> str:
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


def _replace(copy: WorkingCopy, kind: str, name: str, fields: Mapping[str, Any]) -> Written:
    path = in_project(copy.project.root, name)
    data = emit_record(fields)
    earlier: dict[str, Any] = {}
    if (original := copy.writes.read(path)) is not None:
        earlier, faults = read_document(kind, original)
        if not faults and earlier == read_document(kind, data)[0]:
            data = original
        elif b"#" in original and all(fault.rule == "unknown-key" for fault in faults if fault.blocking):
            data = edit_fields(original, dict.fromkeys(earlier) | dict(fields), list(fields), path=path)
    copy.writes.write(path, data)
    return Written(path, data != original, earlier)
