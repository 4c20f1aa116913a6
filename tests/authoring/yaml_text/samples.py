"""Awkward values, and a reader that shares no code with the writer."""

import yaml
from hypothesis import strategies as st

AWKWARD = [
    *["a: b", "404", "yes", "No", "null", "~", "", " lead", "trail ", "a #b", "#a", "- a", "-", "? a", "a:"],
    *["007", "1.10", "1e3", "0x1F", "0o7", "0b11", "+1", ".inf", "true", "12:30", "2026-01-02", "1_000", "="],
    *[
        "<<",
        "---",
        "...",
        "[a]",
        "a, b",
        "{a}",
        "*a",
        "&a",
        "!a",
        "|",
        ">",
        "%a",
        "@a",
        "it's",
        '"q"',
        "a\\n",
    ],
    *["\x00", "\x1b", "\x7f", "a\x85b", "a\u2028b", "\ufeffa", "\xa0", "\u3000a", "a\tb", "a\r\nb", "\uffff"],
    *[
        "支払い：カード",
        "دفع",
        "🙂",
        "a\n",
        "a\nb",
        "a\n\n",
        "\n",
        "\na\n",
        "  a\nb\n",
        "\ta\n",
        "a\n  \nb \n",
    ],
]
texts = st.one_of(
    st.sampled_from(AWKWARD),
    st.text(" \n\t:#-'\",[]{}?|ab1é", max_size=6),
    st.text(st.characters(codec="utf-8"), max_size=6),
)
steps = st.dictionaries(st.sampled_from(["action", "use"]), texts, min_size=1, max_size=1)
FIELDS = {
    "id": texts,
    "label": texts,
    "axis": st.lists(texts, max_size=4),
    "description": texts,
    "procedures": st.dictionaries(texts, st.fixed_dictionaries({"steps": st.lists(texts, max_size=2)}), max_size=2),
    "phases": st.lists(
        st.fixed_dictionaries({"steps": st.lists(steps, max_size=3), "results": st.lists(texts, max_size=2)}),
        max_size=3,
    ),
    "implementation_note": texts,
}
documents = st.fixed_dictionaries({"id": texts}, optional={k: v for k, v in FIELDS.items() if k != "id"})


def read(data):
    """Every scalar is text except a bare null."""

    def value(node):
        if isinstance(node, yaml.MappingNode):
            return {value(key): value(inner) for key, inner in node.value}
        if isinstance(node, yaml.SequenceNode):
            return [value(item) for item in node.value]
        return None if node.tag.endswith(":null") else node.value

    return value(yaml.compose(data, yaml.CSafeLoader))
