"""One file, parsed and checked on its own. The result depends on its kind and its bytes alone."""

import codecs
import re
from collections.abc import Iterator
from typing import Any

from markharness_hooks import limits
from markharness_hooks.knowledge.faults import Fault, Unreadable
from markharness_hooks.knowledge.records import EVENT, EVENT_FIELDS, RECORDS, REQUIREMENT, SOURCE_FIELDS
from markharness_hooks.knowledge.shapes import Record, is_error
from markharness_hooks.knowledge.yaml_reader import read_yaml

_FEATURE_KINDS = ("feature", "behavior", "scenario")
# A fault in any other field of those cannot change a verdict.
_DECISIVE_FIELDS = frozenset(("id", "uid", "requirement_uids", "procedures", "phases"))
_NAMING_LINE = re.compile(rb"^(id|uid|source): *[\"']?([\w-]{1,200})", re.MULTILINE)
_BOM = Fault("upstream-incompatible", "the Rust tool refuses a byte order mark", "save as UTF-8 without a BOM")
_TOO_LARGE = Unreadable(
    "limit-exceeded",
    f"the file is larger than {limits.YAML_BYTES // limits.MIB} MiB",
    "move the bulk elsewhere",
).fault
_MORE = Fault("limit-exceeded", f"only the file's first {limits.FAULTS_PER_FILE} faults are shown", "mend them first")


def read_document(kind: str, data: bytes | None) -> tuple[dict[str, Any], list[Fault]]:
    """The well-formed fields of a file, and its faults. None stands for a file over the size limit."""
    if data is None:
        return {}, [_TOO_LARGE]
    try:
        value = read_yaml(data)
    except Unreadable as error:
        # Knowing whose file this is spares each file that links to it a finding of its own.
        names = _NAMING_LINE.findall(data.replace(b"\0", b""))
        return {key.decode(): name.decode() for key, name in names}, [error.fault]
    record = RECORDS[kind]
    faults = list(record.faults(value))
    if type(value) is not dict:
        return {}, [fault._replace(blocking=True) for fault in faults]
    if kind == "requirement":
        faults += _source_faults(value)
    elif kind == "event":
        needed = EVENT_FIELDS.get(str(value.get("type")), ())
        faults += [EVENT.missing(name) for name in needed if name not in value]
    if faults:
        faults = [fault._replace(blocking=_is_blocking(fault, kind, record, value)) for fault in faults]
        spoilt = {fault.route[0] for fault in faults if fault.route and is_error(fault)}
        # A key that is unknown here may be a field of another kind, and must not be taken for it.
        keeps_unknown = kind not in _FEATURE_KINDS
        value = {
            name: item
            for name, item in value.items()
            if (name not in spoilt if name in record.fields else keeps_unknown)
        }
    if data.startswith(codecs.BOM_UTF8):
        faults.append(_BOM)
    return value, _capped(faults)


def _source_faults(fields: dict[str, Any]) -> Iterator[Fault]:
    source = str(fields.get("source"))
    if source not in SOURCE_FIELDS:
        return
    yield from (REQUIREMENT.missing(name) for name in SOURCE_FIELDS[source][0] if name not in fields)
    other = "external" if source == "native" else "native"
    for name in SOURCE_FIELDS[other][1]:
        if name in fields:
            message = f"`{name}` is not allowed with `source: {source}`"
            yield Fault("source-mismatch", message, f"remove it, or set `source: {other}`", (name,))
    if source == "external" and "source_key" not in fields:
        message = "`source_key` is missing, so `id` is used as the key; the Rust tool needs the field"
        yield Fault("upstream-incompatible", message, "add `source_key` with the node's MID or UID")


def _is_blocking(fault: Fault, kind: str, record: Record, fields: dict[str, Any]) -> bool:
    if not is_error(fault):
        return False
    if not fault.route:
        return True
    if kind in ("binding", "release"):  # An unknown key here is likely a result or a date.
        return True
    name: str | None = str(fault.route[0])
    if name not in record.fields:
        name = record.meant_by(str(name), fields)
        if name is None or record.fields[name].required:
            return name is not None
    return name in _DECISIVE_FIELDS or kind not in _FEATURE_KINDS


def _capped(faults: list[Fault]) -> list[Fault]:
    if len(faults) <= limits.FAULTS_PER_FILE:
        return faults
    faults.sort(key=lambda fault: (not fault.blocking, not is_error(fault)))
    more = _MORE._replace(rule=faults[limits.FAULTS_PER_FILE].rule)
    return [*faults[: limits.FAULTS_PER_FILE], more]
