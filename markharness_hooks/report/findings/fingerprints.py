"""Gives each finding an identity by which GitHub and GitLab know it again in a later run."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from markharness_hooks.model.findings import Finding

_ABBREVIATED_OBJECT_ID = re.compile(r"(?<![\w-])[0-9a-f]{8}(?![\w-])")


def with_fingerprints(findings: Iterable[Finding]) -> Iterator[tuple[Finding, str]]:
    """Lines and commit ids are left out, since an edit above the finding or a rebase changes them.

    Findings that are alike without them are numbered, because equal fingerprints would be shown as one.
    """
    seen: Counter[str] = Counter()
    for finding in findings:
        message = _ABBREVIATED_OBJECT_ID.sub("", finding.message)
        identity = ascii([finding.rule, finding.place.path, message])
        seen[identity] += 1
        yield finding, f"{hashlib.sha256(identity.encode()).hexdigest()[:32]}:{seen[identity]}"
