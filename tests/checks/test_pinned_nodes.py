"""Nodes that are deleted or new, pins whose blob was never pushed, and Markdown behind a record."""

import pytest

from fixtures.repo import SHOP
from tests.support.shop import EXTERNAL, EXTERNAL_CASE, findings, impact, rules, states

POLICY = "docs/refunds.md"
FEE_FILE = SHOP["EXTERNAL"].replace(EXTERNAL, "refund-fee")
MARKDOWN = """\
# Refunds

## REF-1 Refund window

**Status**: draft

A shopper can return an order within 30 days of delivery.

## REF-2 No fee

A refund costs no fee.
"""


def as_base(repo):
    repo.git("branch", "--force", "main", repo.commit())


def delete_first_node(repo):
    head, _, rest = repo.read("SOURCE").split("\n\n")
    repo.write("SOURCE", f"{head}\n\n{rest}")


def changed(repo):
    return {each["requirement_id"] for each in impact(repo)["requirements"] if each["spec_changed"]}


def amend(repo):
    repo.git("commit", "--all", "--amend", "--no-edit")


def pushed_clone(repo, folder, *options):
    clone = repo.clone(folder / "clone", "--no-local", *options)
    pin = repo.read("EXTERNAL").partition("source_revision: ")[2].split()[0]
    assert pin not in clone.git("cat-file", "--batch-check", "--batch-all-objects")
    return clone


@pytest.fixture
def markdown(quick):
    quick.write(POLICY, MARKDOWN)
    for record in ("EXTERNAL", FEE_FILE):
        quick.edit(record, ".sdoc", ".md")
    quick.run("pins", "--fix", "--all")
    as_base(quick)
    return quick


@pytest.fixture
def amended(quick):
    """Its pin names a version of the source that no commit holds."""
    quick.edit("SOURCE", "30 days", "14 days")
    quick.run("pins", "--fix")
    quick.commit()
    quick.edit("SOURCE", "Refund policy", "Returns")
    amend(quick)
    return quick


def test_a_deleted_node_is_a_removed_requirement_and_a_gap_and_is_never_repinned(quick):
    record = quick.read("EXTERNAL")
    delete_first_node(quick)
    result = quick.run("pins", "--fix", "--all")
    assert result.code == 1 and "`refund-window` was deleted from `docs/refunds.sdoc`" in result.out
    assert quick.read("EXTERNAL") == record
    quick.commit()
    assert [each["requirement_id"] for each in impact(quick)["removed_requirements"]] == [EXTERNAL]
    gaps = quick.run("coverage", "--format=json").json["gaps"]
    assert {"kind": "requirement_deleted", "requirement_id": EXTERNAL} in gaps


def test_the_neighbours_of_a_deleted_node_no_longer_count(quick):
    delete_first_node(quick)
    as_base(quick)
    quick.edit("SOURCE", "no fee", "a fee")
    quick.commit()
    assert changed(quick) == {"refund-fee"}


def test_a_node_that_comes_back_needs_a_review(quick):
    original = quick.read("SOURCE")
    delete_first_node(quick)
    as_base(quick)
    quick.write("SOURCE", original.replace("30 days", "14 days"))
    quick.commit()
    assert states(quick) == {(EXTERNAL, EXTERNAL_CASE): "unconfirmed"}


def test_a_node_with_a_new_key_is_not_offered_for_removal(quick):
    quick.edit("SOURCE", "REF-1", "RET-1")
    [error] = [each for each in findings(quick, "pins") if each["severity"] == "error"]
    assert error["help"] == "set `source_key` to `RET-1`"


def test_only_a_new_requirement_without_a_record_is_a_note(quick):
    quick.write("SOURCE", quick.read("SOURCE") + "\n[REQUIREMENT]\nUID: REF-3\n\n[TEXT]\nUID: PROSE-1\n")
    quick.commit()
    [note] = findings(quick, "alignment")
    assert (note["rule"], note["severity"]) == ("unrecorded-requirement", "note")
    assert note["message"].endswith(": `REF-3`")
    as_base(quick)
    quick.write("SOURCE", quick.read("SOURCE").replace("UID: REF-3\n", "UID: REF-3\nTITLE: Gifts\n"))
    quick.commit()
    assert findings(quick, "alignment") == []


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        (("Returns", "Policy"), ["note[pin-behind]"]),
        (("14 days", "7 days"), ["error[stale-pin]", "note[pin-behind]"]),
        (("REF-1", "REF-7"), ["error[missing-source]", "note[pin-behind]"]),
    ],
)
def test_a_clone_without_the_pinned_blob_gives_the_authors_verdict(amended, tmp_path, edit, expected):
    amended.edit("SOURCE", *edit)
    amended.commit()
    assert rules(amended, "pins") == expected
    assert rules(pushed_clone(amended, tmp_path), "pins") == expected


def test_the_edge_of_a_shallow_clone_does_not_stand_in(amended, tmp_path):
    amended.edit("SOURCE", "14 days", "7 days")
    amended.commit()
    assert rules(pushed_clone(amended, tmp_path, "--depth=1"), "pins") == ["warning[unverifiable-pin]"] * 2


def test_a_whole_file_is_stale_even_if_the_stand_in_is_the_same(amended, tmp_path):
    amended.write("CONFIG", "granularity: file\n")
    amended.commit()
    assert rules(pushed_clone(amended, tmp_path), "pins") == rules(amended, "pins") == ["error[stale-pin]"] * 2


def test_a_range_mentions_pins_that_are_behind_only_if_it_touched_their_file(quick):
    quick.edit("SOURCE", "Refund policy", "Returns")
    quick.commit()
    assert "note[pin-behind]" in rules(quick, "check")
    as_base(quick)
    quick.write("README.md", "Shop\n")
    quick.commit()
    assert rules(quick, "check") == []


def test_in_markdown_one_requirement_changes_alone(markdown):
    markdown.edit(POLICY, "30 days", "14 days")
    markdown.edit(POLICY, "costs no fee", "costs\n*no* fee")
    markdown.commit()
    assert changed(markdown) == {EXTERNAL}
    assert rules(markdown, "pins") == ["error[stale-pin]", "note[pin-behind]"]


@pytest.mark.parametrize("name", ["STATUS", "Status"])
@pytest.mark.parametrize("track", ["", "track: {requirements: [docs/*.md]}\n"], ids=["recorded", "tracked"])
def test_a_markdown_field_is_ignored_in_any_letter_case(markdown, name, track):
    markdown.write("CONFIG", f"ignore_fields: [{name}]\n{track}")
    markdown.write(POLICY, MARKDOWN + "\n## REF-3\n\n**Status**: draft\n")
    as_base(markdown)
    markdown.write(POLICY, markdown.read(POLICY).replace("draft", "approved"))
    markdown.commit()
    assert changed(markdown) == set()
    assert findings(markdown, "validate") == []


@pytest.mark.parametrize(("key", "expected"), [("whole-policy", []), ("REF-11", ["warning[unknown-source-key]"])])
def test_a_key_that_markdown_lacks_stands_for_the_whole_file(markdown, key, expected):
    markdown.edit("EXTERNAL", "REF-1", key)
    as_base(markdown)
    assert rules(markdown, "pins") == expected
    markdown.edit(POLICY, "# Refunds", "# Returns")
    markdown.commit()
    assert changed(markdown) == {EXTERNAL}


@pytest.mark.parametrize(("text", "is_followed"), [("30 days", True), ("other days", False)])
def test_in_markdown_a_key_is_followed_only_with_its_text(markdown, text, is_followed):
    first, _, second = MARKDOWN.partition("## REF-2")
    markdown.write(POLICY, "## REF-2" + second)
    markdown.write("docs/other.md", first.replace("30 days", text))
    markdown.run("pins", "--fix")
    assert ("docs/other.md" in markdown.read("EXTERNAL")) is is_followed


def test_the_importer_takes_strictdocs_markdown_and_no_other(quick):
    quick.write(
        "spec/gifts.md", "# Gifts\n\n## Credit\n\n**UID**: GIFT-1\n\nIt is credit.\n\n## Notes\n\n- FR-1: Not ours.\n"
    )
    quick.write("spec/readme.md", "- FR-2: Not ours.\n")
    intent = quick.run("knowledge", "intent-from-strictdoc", "spec").out
    assert [line.split()[-1] for line in intent.splitlines() if "source_key" in line] == ["GIFT-1"]
    quick.write("intent.yml", intent)
    assert quick.run("knowledge", "reconcile", "intent.yml").code == 0
    assert quick.run("show", "gift-1", "--format=json").json["source_text"]["whole_file_reason"] is None


@pytest.mark.parametrize(
    ("name", "help"),
    [("STATSU", "did you mean `STATUS`?"), ("status", "did you mean `STATUS`?"), ("TEEM", "did you mean `TEAM`?")],
)
def test_a_typo_in_ignore_fields_is_a_warning(quick, name, help):
    quick.edit("SOURCE", "UID: REF-2", "UID: REF-2\nTEAM: Payments")
    quick.write("CONFIG", f"ignore_fields:\n- axis\n- TEAM\n- RELATIONS\n- {name}\n")
    [warning] = findings(quick, "validate")
    assert (warning["rule"], warning["line"], warning["help"]) == ("unknown-field", 5, help)
