"""Resolves what an entry names outside itself: requirements, axes, features and source files."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from markharness_hooks.authoring.elements import Tree
from markharness_hooks.authoring.identity import is_ulid
from markharness_hooks.authoring.intent.entries import IntentEntry
from markharness_hooks.authoring.intent.matching import unknown_uid
from markharness_hooks.authoring.working_copy import UNIGNORE, WorkingCopy
from markharness_hooks.formats.knowledge.paths import from_root, to_root
from markharness_hooks.model.problems import Problem
from markharness_hooks.project.discovery import strictdoc_files
from markharness_hooks.text import did_you_mean, quoted


class References:
    def __init__(self, entries: list[IntentEntry], tree: Tree, copy: WorkingCopy) -> None:
        self._copy = copy
        self._project = copy.project
        self._by_key = {entry.given["key"]: entry for entry in entries if "key" in entry.given}
        self._by_uid = {element.uid: element for element in tree}
        self._requirements = {element.id: element for element in tree.of_kind["requirement"]}
        self._feature_ids = {element.id for element in tree.of_kind["feature"]}
        self._axes = set(copy.project.axis_units.values("id"))
        # One slip tends to be pasted many times.
        self._link_help = cache(self._find_link_help)

    def resolve(self, entry: IntentEntry, values: dict[str, Any]) -> Iterator[Problem]:
        """Puts the entry's links into `values` as UIDs."""
        for position, axis in enumerate(values.get("axis", ())):
            if axis not in self._axes:
                help = did_you_mean(
                    axis, self._axes, f"register it with {quoted(f'markharness-hooks axes add {axis}')}"
                )
                yield entry.problem(
                    "unknown_axis", f"the axis {quoted(axis)} is not registered", help, "axis", position
                )
        if (origin := values.get("forked_from")) and origin not in self._feature_ids:
            help = did_you_mean(origin, self._feature_ids, "name a feature by its id, or remove the line")
            yield entry.problem("unknown_forked_from", f"no feature has the id {quoted(origin)}", help, "forked_from")
        if "contributes_to" in entry.given:
            uids = []
            for position, link in enumerate(entry.given["contributes_to"]):
                target = self._by_key.get(link)
                if target and target.kind == "requirement":
                    uids.append(target.element and target.element.uid)
                elif (holder := self._by_uid.get(link)) and holder.kind == "requirement":
                    uids.append(link)
                else:
                    yield entry.problem(*self._broken_link(link), "contributes_to", position)
            values["requirement_uids"] = list(dict.fromkeys(uids))
            if None in uids:
                entry.faulty.add("contributes_to")

    def pin(self, entry: IntentEntry, locator: str, values: dict[str, Any]) -> Iterator[Problem]:
        """Puts the source file's blob id into `values`."""
        root, files = self._project.root, self._project.files
        path = from_root(root, locator)
        found = files.entry(path) if path else None
        if found and found.is_file:
            values["source_revision"] = found.oid
            return
        help = "give the path of a regular file in this repository, from the project root and with `/`"
        if path and not found and _is_plain_file(files.repository.top, path):
            help = f"the file is on disk, but Git does not see it: move it out of any submodule, or {UNIGNORE}"
        else:
            known = (to_root(root, each) for each in strictdoc_files(files, self._project.library.cache))
            help = did_you_mean(locator, known, help)
        key = "source_locator" if "source_locator" in values else "source_revision"
        yield entry.problem("invalid_source_revision", f"there is no source file {quoted(locator)} to pin", help, key)

    def _broken_link(self, link: str) -> tuple[str, str, str]:
        if not is_ulid(link):
            return "unknown_local_reference", f"no requirement has the key {quoted(link)}", self._link_help(link)
        return "unknown_uid", *unknown_uid("requirement", link, self._by_uid.get(link), self._copy)

    def _find_link_help(self, link: str) -> str:
        if link in self._by_key:
            return f"that is the key of a {self._by_key[link].kind}; name a requirement"
        requirement = self._requirements.get(link)
        if requirement is None:
            keys = (key for key, entry in self._by_key.items() if entry.kind == "requirement")
            return did_you_mean(link, keys, "give the `key` of a requirement in this Intent, or a requirement's UID")
        if requirement.stored and requirement.uid:
            return f"links take a key or a UID, not an id: write `{requirement.uid}`"
        return f"links take a key or a UID, not an id: give that requirement {quoted(f'key: {link}')} in this Intent"


def _is_plain_file(top: str, path: str) -> bool:
    file = Path(top, path)
    try:
        return file.is_file() and file.resolve() == file
    except OSError:
        return False
