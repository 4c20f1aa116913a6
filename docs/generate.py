"""Writes the parts of the docs that come from the code's own declarations. `make docs` runs it."""

from pathlib import Path

from markharness_hooks.formats.knowledge.records import RECORDS, SOURCE_FIELDS
from markharness_hooks.formats.knowledge.shapes import ListOf, MapOf, Record
from markharness_hooks.report.findings.explanations import rule_texts
from markharness_hooks.rules import RULES_BY_CHECK

DOCS = Path(__file__).parent
MARK = "<!-- The rest of this page is written by `make docs`. -->\n"


def rules():
    for check, severities in RULES_BY_CHECK.items():
        yield f"\n## `{check}`\n"
        for rule, severity in severities.items():
            yield f"\n### {rule}\n\n*{severity.capitalize()}.* {rule_texts()[rule]}\n"


def fields():
    for kind, record in RECORDS.items():
        yield f"\n### {kind.capitalize()}\n\n| Field | Type | Required | Meaning |\n|---|---|---|---|\n"
        yield from _rows(record, "", SOURCE_FIELDS if kind == "requirement" else {})


def _rows(record, prefix, by_source):
    for name, field in record.fields.items():
        required = "yes" if field.required else ""
        for source, (needed, allowed) in by_source.items():
            required = f"if {source}" if name in needed else f"no; {source} only" if name in allowed else required
        yield f"| `{prefix}{name}` | {field.shape.description} | {required} | {field.meaning} |\n"
        inner = field.shape.item if isinstance(field.shape, ListOf | MapOf) else field.shape
        if isinstance(inner, Record):
            step = {ListOf: "[].", MapOf: ".NAME."}.get(type(field.shape), ".")
            yield from _rows(inner, prefix + name + step, {})


def pages():
    for name, parts in (("rules.md", rules), ("format.md", fields)):
        written_by_hand = (DOCS / name).read_text(encoding="utf-8").partition(MARK)[0]
        yield DOCS / name, written_by_hand + MARK + "".join(parts())


if __name__ == "__main__":
    for path, text in pages():
        path.write_bytes(text.encode())
