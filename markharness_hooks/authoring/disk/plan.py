"""The journal's record of what one write changes."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from markharness_hooks.authoring.disk.confined import checked_path


def digest(data: bytes | None) -> str | None:
    return None if data is None else hashlib.sha256(data).hexdigest()


class Step(NamedTuple):
    """`old` and `new` are digests of the file's content, None where there is no file."""

    path: str
    old: str | None
    new: str | None


@dataclass(frozen=True)
class Plan:
    """Paths start `levels_up` folders above the project, so a plan outlives a move of the repository."""

    levels_up: int
    steps: list[Step]
    new_folders: list[str]
    vacated_folders: list[str]

    def root(self, project_root: Path) -> Path:
        root = project_root
        for _ in range(self.levels_up):
            if (root / ".git").exists() or root == root.parent:
                raise ValueError("the root of a write lies outside the project's repository")
            root = root.parent
        return root

    def to_bytes(self) -> bytes:
        return json.dumps(vars(self)).encode()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Plan":
        """A journal can arrive in a clone, so its paths are checked like any other input."""
        fields = json.loads(data)
        return cls(
            int(fields["levels_up"]),
            [Step(checked_path(str(path)), old, new) for path, old, new in fields["steps"]],
            [checked_path(str(path)) for path in fields["new_folders"]],
            [checked_path(str(path)) for path in fields["vacated_folders"]],
        )
