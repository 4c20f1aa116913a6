"""Replaces one file whole or not at all. For several files at once, see `authoring/disk/`."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

from markharness_hooks.model.errors import CannotCheck
from markharness_hooks.text import quoted

DISK_HELP = "check the free disk space and the permissions, then run the command again"


@contextmanager
def replacing(path: str | os.PathLike[str], help: str = DISK_HELP) -> Iterator[BinaryIO]:
    """Gives a temporary file that takes the place of `path` when the block ends without an exception.

    An `OSError`, also one from the block, becomes a `CannotCheck` that names `path`. The temporary file never stays.
    """
    temporary = os.path.join(os.path.dirname(path), f".markharness-hooks-{os.urandom(6).hex()}.tmp")
    try:
        with open(temporary, "xb") as file:
            yield file
        os.replace(temporary, path)
    except OSError as error:
        raise write_failure(path, error, help) from error
    finally:
        with suppress(OSError):
            os.unlink(temporary)


def write_failure(path: str | os.PathLike[str], error: OSError, help: str = DISK_HELP) -> CannotCheck:
    return CannotCheck(f"cannot write {quoted(os.fspath(path))}: {error.strerror or error}", help)
