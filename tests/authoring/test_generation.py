import json

import pytest

from tests.authoring.intents import files_of
from tests.support.shop import A_UID, R_UID, A, change_case

GENERATED = ".markharness/generated"
A_FILE = f"{GENERATED}/testcases/checkout/pay/valid-card.yml"
A_TEXT = f"""\
case_id: {A}
case_uid: {A_UID}
case_revision: 4f332717-de34-5cb6-bd9e-af38f6892db5
generated_from:
  requirement_ids:
  - card-payment
  requirement_uids:
  - {R_UID}
  feature: checkout
  feature_uid: 01K5A0000000000000000000F1
  behavior: pay
  scenario: valid-card
phases:
- steps:
  - Sign in.
  - Open the cart.
  - Pay with a valid card.
  results:
  - The order is confirmed.
axis:
- ui
"""


def test_the_files_have_the_rust_tools_form(quick):
    assert quick.run("generate").code == 0
    assert quick.read(A_FILE) == A_TEXT
    text = quick.read(f"{GENERATED}/traceability-index.json")
    index = json.loads(text)
    assert text == json.dumps(index, indent=2) + "\n"
    assert [each["case_id"] for each in index["testcases"]] == sorted(each["case_id"] for each in index["testcases"])
    assert list(index["testcases"][1].items()) == [
        ("case_id", A),
        ("requirement_ids", ["card-payment"]),
        ("requirement_uids", [R_UID]),
        ("feature", "checkout"),
        ("behavior", "pay"),
        ("scenario", "valid-card"),
        ("axis", ["ui"]),
    ]
    assert quick.run("validate") == (0, "", "")


def test_text_is_quoted_as_the_rust_tools_library_does(quick):
    spellings = {
        "yes": "yes",
        "12:30": "12:30",
        "007": "'007'",
        "1.2": "'1.2'",
        "null": "'null'",
        "a: it's": "'a: it''s'",
        "カートを開く \U0001f6d2": "カートを開く \U0001f6d2",
        "\ue000\t\U0001f6d2\x1b": '"\ue000\\t\U0001f6d2\\e"',
        "word " * 40 + "end": "word " * 40 + "end",
        "one\n\nthree": "|-\n    one\n\n    three",
        " one\ntwo\n": "|2\n     one\n    two",
        "one \ntwo": '"one \\ntwo"',
        "one\n\n": "|+\n    one\n",
    }
    results = json.dumps(list(spellings), ensure_ascii=False)
    quick.edit("A", 'results:\n      - "The order is confirmed."', f"results: {results}")
    assert quick.run("generate").code == 0
    expected = "".join(f"  - {spelling}\n" for spelling in spellings.values())
    assert quick.read(A_FILE).partition("  results:\n")[2] == expected + "axis:\n- ui\n"


def test_what_lacks_a_uid_or_a_requirement_is_still_written(quick):
    for path in ("A", "FEATURE"):
        quick.write(path, quick.read(path).partition("\nuid:")[0].replace("axis: [ui]", "axis: []"))
    quick.remove("R")
    quick.run("generate")
    kept = [line for line in A_TEXT.splitlines(keepends=True) if "_uid:" not in line]
    assert quick.read(A_FILE) == "".join(kept).replace("card-payment", R_UID).replace(":\n- ui", ": []")


@pytest.mark.parametrize("is_ignored", [False, True])
def test_check_names_each_file_that_drifted_and_generate_ends_the_drift(quick, is_ignored):
    quick.write(".gitignore", "generated/\n" if is_ignored else "")
    assert quick.run("generate", "--check").out.count("missing: ") == 7
    quick.run("generate")
    quick.write(f"{GENERATED}/testcases/notes.txt", "Kept")
    change_case(quick)
    quick.run("knowledge", "remove", "shipping")
    before = files_of(quick)
    drift = quick.run("generate", "--check")
    assert (drift.code, files_of(quick)) == (1, before)
    assert f"outdated: {A_FILE}\nleft over: {GENERATED}/testcases/shipping/" in drift.out
    assert quick.run("generate").code == quick.run("generate", "--check").code == 0
    assert sorted(path.name for path in quick.file(f"{GENERATED}/testcases").iterdir()) == [
        "checkout",
        "notes.txt",
        "refunds",
    ]


@pytest.mark.parametrize(("path", "old", "new"), [("B", "id:", "id: ["), ("FEATURE", "axis: [ui]", "axis: ui")])
def test_nothing_is_generated_from_files_that_cannot_be_read(quick, path, old, new):
    quick.edit(path, old, new)
    assert quick.run("generate").code == 2
    assert not quick.file(GENERATED).exists()
