"""Names the code that fills the cache, so that no version reads what another one stored."""

import os
import sys
import zlib
from collections.abc import Iterator
from functools import cache

_PACKAGE = os.path.dirname(os.path.dirname(__file__))
# The libraries whose output is cached, by how their installed names begin.
_PARSERS = ("gherkin", "markdown_it", "mdurl", "pathspec", "pyyaml", "strictyaml", "tree_sitter")


@cache
def code_fingerprint(package: str = _PACKAGE) -> str:
    """Of Python, the parsers and every module of the package. A version number would miss an unreleased change."""
    checksum = zlib.crc32(" ".join([sys.version, *_installed_parsers()]).encode())
    for module in sorted(_modules_in(package)):
        # Every hook reads every module, and `open` would take twice as long.
        descriptor = os.open(module, os.O_RDONLY)
        while piece := os.read(descriptor, 65536):
            checksum = zlib.crc32(piece, checksum)
        os.close(descriptor)
    return f"{checksum:08x}"


def _modules_in(folder: str) -> Iterator[str]:
    for entry in os.scandir(folder):
        if entry.name.endswith(".py"):
            yield entry.path
        elif entry.name != "__pycache__" and entry.is_dir():
            yield from _modules_in(entry.path)


def _installed_parsers() -> list[str]:
    """Names such as `pyyaml-6.0.2.dist-info`. `importlib.metadata` takes longer to import than a hook may run."""
    names = []
    for folder in sys.path:
        if folder.endswith("-packages") and os.path.isdir(folder):
            names += [name.lower() for name in os.listdir(folder) if name.endswith(".dist-info")]
    return sorted(name for name in names if name.startswith(_PARSERS))
