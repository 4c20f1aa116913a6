"""Finds the StrictDoc nodes to import, each in the `.sdoc` file that holds it."""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from markharness_hooks import limits
from markharness_hooks.authoring.working_copy import Notify
from markharness_hooks.formats.documents.node import DocumentError
from markharness_hooks.formats.documents.strictdoc import read_nodes
from markharness_hooks.formats.documents.strictdoc_export import read_export
from markharness_hooks.model.errors import CannotCheck
from markharness_hooks.project.discovery import strictdoc_files
from markharness_hooks.project.snapshot import Snapshot
from markharness_hooks.text import did_you_mean, listed, quoted


class Located(NamedTuple):
    path: str
    line: int
    mid: str | None
    uid: str | None
    is_requirement: bool

    @property
    def keys(self) -> list[str]:
        """The MID comes first, because it outlives a change of UID."""
        return list(dict.fromkeys(key for key in (self.mid, self.uid) if key and key.strip()))

    @property
    def key(self) -> str:
        return self.keys[0]

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}"


class Documents:
    """The `.sdoc` files that Git sees, each parsed on first use. `unreadable` says why one has no nodes."""

    def __init__(self, project: Snapshot, warn: Notify) -> None:
        self.warn = warn
        self.unreadable: dict[str, str] = {}
        self._project = project
        self._paths = strictdoc_files(project.files, project.library.cache)
        self._nodes: dict[str, list[Located]] = {}
        self._by_key: dict[tuple[str, str], list[Located]] = defaultdict(list)

    def named(self, names: list[str]) -> list[str]:
        """Each name is a file or a folder on disk. None at all stands for the project's folder."""
        repository = self._project.files.repository
        chosen = []
        for name in names or [str(Path(repository.top, self._project.root))]:
            path = repository.path_of(name)
            if path is None:
                raise CannotCheck(f"{quoted(name)} is outside this repository", "only a file in it can be pinned")
            found = [each for each in self._paths if not path or f"{each}/".startswith(f"{path}/")]
            if not found:
                help = (
                    "name `.sdoc` files that Git does not ignore, or their folder; a JSON export goes after `--input`"
                )
                where = f"at {quoted(name)}" if names else "in this project"
                raise CannotCheck(f"Git sees no `.sdoc` file {where}", did_you_mean(path, self._paths, help))
            chosen += found
        return list(dict.fromkeys(chosen))

    def nodes_in(self, path: str) -> list[Located]:
        if path not in self._nodes:
            self._nodes[path] = self._parse(path) if path in self._paths else []
            for located in self._nodes[path]:
                for key in located.keys:
                    self._by_key[path, key].append(located)
        return self._nodes[path]

    def with_key(self, path: str, key: str) -> list[Located]:
        """As the checks resolve a `source_key`: as a MID first, then as a UID."""
        found = self._by_key.get((path, key), []) if self.nodes_in(path) else []
        return [each for each in found if each.mid == key] or found

    def requirements_in(self, paths: list[str]) -> list[Located]:
        nodes = [located for path in paths for located in self.nodes_in(path) if located.is_requirement]
        for path, reason in self.unreadable.items():
            raise CannotCheck(f"cannot read {quoted(path)}: {reason}", "fix the file, or name only the others")
        if keyless := [located.place for located in nodes if not located.keys]:
            self.warn(f"left out, for want of a UID or MID to follow them by: {listed(keyless)}")
        return [located for located in nodes if located.keys]

    def requirements_of_export(self, export: Path, paths: list[str]) -> list[Located]:
        exported = read_export(export)
        by_field = defaultdict(list)
        for located in (each for path in paths for each in self.nodes_in(path) if each.is_requirement and each.keys):
            by_field["mid", located.mid].append(located)
            by_field["uid", located.uid].append(located)
        for path, reason in self.unreadable.items():
            self.warn(f"cannot read {quoted(path)}: {reason}")
        nodes, missing = [], []
        for mid, uid, title, document in exported:
            # An invented MID is in no file, and then the UID is all there is.
            found = (mid and by_field["mid", mid]) or (uid and by_field["uid", uid]) or []
            if len({located.path for located in found}) > 1:
                raise CannotCheck(
                    f"the export's {quoted(str(uid or mid))} is in several files: {listed(x.place for x in found)}",
                    "also name the exported files, or their folder",
                )
            nodes += found
            missing += [] if found else [uid or title or f"an untitled node of {document}"]
        if missing:
            self.warn(f"left out, as no `.sdoc` file has their UID or MID: {listed(missing)}")
        return list(dict.fromkeys(nodes))

    def _parse(self, path: str) -> list[Located]:
        entry = self._project.files.entry(path)
        data = self._project.library.sources.content(entry.oid) if entry else b""
        if data is None:
            self.unreadable[path] = f"it is larger than {limits.SOURCE_BYTES // limits.MIB} MiB"
            return []
        try:
            return [Located(path, node.line, node.mid, node.uid, node.is_requirement) for node in read_nodes(data)]
        except DocumentError as error:
            self.unreadable[path] = str(error)
            return []
