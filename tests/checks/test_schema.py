"""`validate`: each rule, with the place that it points at."""

import shutil

import pytest

from tests.support.shop import A_UID, R_UID, findings, rules

KNOWLEDGE = ".markharness/knowledge"
CHECKOUT = f"{KNOWLEDGE}/features/checkout"
BINDING = f"schema_version: 1\nrecord_kind: execution_binding\ncase_uid: {A_UID}\nmode: manual\n"
SCOPE = f"schema_version: 1\nrecord_kind: release_scope\nrelease_id: v1\ncase_uids:\n- {A_UID}\n"


def summary(repo, *arguments):
    return [(each["rule"], each["line"], each["column"]) for each in findings(repo, "validate", *arguments)]


@pytest.mark.parametrize(
    ("path", "old", "new", "expected"),
    [
        ("R", "id: card-payment", "id: Card Payment", ("invalid-value", 1, 5)),
        ("R", "id: card-payment", "id: |\n  card-payment", ("invalid-value", 1, 5)),
        ("R", "source: native", "source: nativ", ("invalid-value", 2, 9)),
        ("R", "label: Card payment", "label:", ("invalid-value", 3, 1)),
        ("R", "label: Card payment", 'label: ""', ("invalid-value", 3, 8)),
        ("R", "label: Card payment\n", "", ("missing-field", 1, 1)),
        ("R", "axis: []", "axis: ui", ("invalid-value", 4, 7)),
        ("R", "axis: []", "axis: [ui, web]", ("unknown-axis", 4, 12)),
        ("R", "axis: []", "axis: []\nsource_key: X", ("source-mismatch", 5, 1)),
        ("EXTERNAL", "source_key: REF-1\n", "", ("upstream-incompatible", 1, 1)),
        ("EXTERNAL", "axis: []", "axis: []\ndescription: Text", ("source-mismatch", 7, 1)),
        ("FEATURE", "label:", "lable:", ("unknown-key", 3, 1)),
        ("FEATURE", "label:", "forked_from: shiping\nlabel:", ("unknown-feature", 3, 14)),
        ("FEATURE", R_UID, R_UID[:-1] + "X", ("dangling-link", 2, 20)),
        ("BEHAVIOR", "feature: checkout", "feature: shipping", ("wrong-parent", 2, 10)),
        ("BEHAVIOR", '      - "Sign in."', "      - action: Sign in.", ("invalid-value", 10, 9)),
        ("A", "uid:", "axis: web\nuid:", ("unknown-key", 12, 1)),
        ("A", "uid:", "axis:\nuid:", ("unknown-key", 12, 1)),
        ("A", "uid:", "forked_from: [[a]]\nuid:", ("unknown-key", 12, 1)),
        ("BEHAVIOR", "uid:", "requirement_uids: {a: b}\nuid:", ("unknown-key", 12, 1)),
        ("A", "behavior: pay", "behavior: quote", ("wrong-parent", 2, 11)),
        ("A", "- use: open-cart", "- open-cart", ("invalid-value", 8, 9)),
        ("A", "- use: open-cart", "- {use: open-cart, action: Go.}", ("invalid-value", 8, 9)),
        ("A", "- action:", "- acton:", ("unknown-key", 9, 9)),
        ("A", '\n      - "The order is confirmed."', " []", ("invalid-value", 10, 5)),
        ("A", "uid:", "generated_by: robot\nuid:", ("invalid-value", 12, 15)),
        ("A", "uid:", "verified_by: {human_review: maybe}\nuid:", ("invalid-value", 12, 29)),
        ("A", "uid:", "verified_by: {human_review: 'true'}\nuid:", ("upstream-incompatible", 12, 29)),
        ("A", "uid:", "requirement_uids: [gone]\nuid:", ("dangling-link", 12, 20)),
        ("A", "uid: 01K5A", "uid: 01k5a", ("invalid-value", 12, 6)),
        ("A", "uid: 01K5A0000000000000000000S1", "uid: null", ("missing-uid", 1, 1)),
        ("A", "S1", "B1", ("duplicate-uid", 12, 6)),
        ("A", "id: valid-card", "id: declined-card", ("duplicate-id", 1, 5)),
    ],
)
def test_one_problem_gives_one_finding_at_its_place(quick, path, old, new, expected):
    quick.edit(path, old, new)
    assert summary(quick) == [expected]
    quick.commit()
    assert summary(quick, "--no-cache") == [expected]


@pytest.mark.parametrize(
    ("link", "help"), [("card-payment", f"write `{R_UID}`"), (R_UID.replace("K5", "K6"), f"did you mean `{R_UID}`")]
)
def test_a_dangling_link_is_told_the_uid_to_write(quick, link, help):
    quick.edit("FEATURE", R_UID, link)
    assert help in findings(quick, "validate")[0]["help"]


def test_a_copied_folder_repeats_ids_and_uids(quick):
    shutil.copytree(quick.file(CHECKOUT), quick.file(f"{CHECKOUT}-copy"))
    assert sorted(rules(quick, "validate")) == ["error[duplicate-id]"] + ["error[duplicate-uid]"] * 4


def test_case_ids_can_collide(quick):
    quick.write(f"{CHECKOUT}/pay-valid/behavior.yml", quick.read("BEHAVIOR").replace("B1", "B9"))
    quick.edit(f"{CHECKOUT}/pay-valid/behavior.yml", "id: pay", "id: pay-valid")
    scenario = quick.read("A").replace("S1", "S9").replace("valid-card", "card").replace(": pay", ": pay-valid")
    quick.write(f"{CHECKOUT}/pay-valid/card/scenario.yml", scenario)
    assert rules(quick, "validate") == ["error[duplicate-case-id]"]


@pytest.mark.parametrize(
    ("target", "rule"),
    [
        *((f"{CHECKOUT}/pay/x/{name}", "misnamed-file") for name in ("scenario.yaml", "Scenario.yml", "senario.yml")),
        (f"{CHECKOUT}/pay/x/scenario.yml.txt", "misnamed-file"),
        (f"{KNOWLEDGE}/features/valid-card.yml", "misnamed-file"),
        (f"{CHECKOUT}/x/scenario.yml", "orphaned-file"),
        (f"{CHECKOUT}/pay/scenario.yml", "orphaned-file"),
        (f"{CHECKOUT}/pay/declined-card/x/scenario.yml", "orphaned-file"),
        (f"{KNOWLEDGE}/requirements/x/scenario.yml", "orphaned-file"),
        (f"{KNOWLEDGE}/feature/checkout/pay/x/scenario.yml", "orphaned-file"),
        (".markharness/knowlege/features/checkout/pay/x/scenario.yml", "orphaned-file"),
        (".markharness/features/checkout/pay/x/scenario.yml", "orphaned-file"),
        (f"{CHECKOUT}/pay/x/condition.yml", "legacy-layout"),
        (f"{KNOWLEDGE}/card-payment/requirement.yml", "legacy-layout"),
    ],
)
def test_a_record_that_would_not_be_read_is_found(quick, target, rule):
    quick.write(target, quick.read("A"))
    quick.remove("A")
    for _ in ("in the working tree", "committed"):
        assert [(each["rule"], each["path"]) for each in findings(quick, "validate")] == [(rule, target)]
        quick.commit()
    assert quick.run("impact").code == 2


def test_a_misnamed_parent_is_blamed_and_not_its_children(quick):
    quick.git("mv", f"{CHECKOUT}/feature.yml", f"{CHECKOUT}/feature.yaml")
    assert rules(quick, "validate") == ["error[misnamed-file]"]


def test_a_feature_that_links_by_id_is_pre_v2(quick):
    quick.edit("FEATURE", f"requirement_uids: [{R_UID}]", "requirement: card-payment")
    assert "error[legacy-layout]" in rules(quick, "validate")


def test_folders_may_nest_and_differ_from_ids_and_foreign_files_are_ignored(quick):
    quick.file(f"{CHECKOUT}/group").mkdir()
    quick.git("mv", f"{CHECKOUT}/pay", f"{CHECKOUT}/group/other-name")
    for name in ("README.md", "data.yml", "scenario.yml.orig", "group/other-name/valid-card/scenario-notes.yml"):
        quick.write(f"{CHECKOUT}/{name}", b"\xff[")
    for name in (
        "axes/.gitkeep",
        "knowledge/.gitkeep",
        "generated/x.yml",
        "templates/scenario.yml",
        "identity-events/.gitkeep",
    ):
        quick.write(f".markharness/{name}", b"\xff[")
    assert quick.run("validate") == (0, "", "")


def test_uid_mode_makes_a_missing_uid_an_error(quick):
    quick.edit("A", "uid:", "# uid:")
    quick.write(".markharness/config.toml", '\ufeffschema_version = 1\r\n[identity]\r\nmode = "uid"\r\n')
    assert rules(quick, "validate") == ["error[uid-required]"]


@pytest.mark.parametrize("content", [b"[identity", "a = 1".encode("utf-16"), b"a = " + b"[" * 20_000], ids=len)
def test_a_broken_config_toml_is_a_finding(quick, content):
    quick.write(".markharness/config.toml", content)
    assert [each["path"] for each in findings(quick, "validate")] == [".markharness/config.toml"]


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        (f"bindings/{A_UID}.yml", BINDING, []),
        (f"bindings/{A_UID}.yml", BINDING.replace("manual", "sometimes"), ["error[invalid-value]"]),
        (f"bindings/{A_UID}.yml", BINDING.replace(": 1", ": 2"), ["error[invalid-value]"]),
        (f"bindings/{A_UID}.yaml", BINDING, ["error[misnamed-file]"]),
        ("bindings/other.yml", BINDING, ["error[misnamed-file]"]),
        ("bindings/gone.yml", BINDING.replace(A_UID, "gone"), ["warning[unknown-case]"]),
        ("releases/v1.yml", SCOPE.replace(A_UID, "a-case-that-was-deleted"), []),
        ("releases/v2.yml", SCOPE, ["error[misnamed-file]"]),
        ("releases/V1.yml", SCOPE.replace("v1", "V1"), ["error[invalid-value]"]),
        ("axes/copy.yml", "id: ui\n", ["error[duplicate-id]"]),
        ("axes/empty.yml", "", ["error[invalid-value]"]),
    ],
)
def test_bindings_scopes_and_axes(quick, path, text, expected):
    quick.write(f".markharness/{path}", text)
    assert rules(quick, "validate") == expected


def event(number, kind, **payload):
    uid = f"01K5A0000000000000000000E{number}"
    fields = {"identity_event_uid": uid, "entity_uid": R_UID, "entity_kind": "requirement", "type": kind} | payload
    text = "".join(f"{key}: {value}\n" for key, value in fields.items()) + "recorded_at: 2026-01-02T03:04:05Z\n"
    return f".markharness/identity-events/requirements/{R_UID}/{uid}.yml", text.replace("@", uid[:-1])


def renamed(number, after, old, new):
    return event(number, "renamed", previous_identity_event_uid=f"@{after}", from_id=old, to_id=new)


ISSUED = event(5, "issued", id="old", note="unknown fields are tolerated")
RIVALS = [ISSUED, renamed(2, 5, "old", "card-payment"), renamed(3, 5, "old", "other")]
BROKEN = ["warning[broken-identity-history]"]


@pytest.mark.parametrize(
    ("events", "expected"),
    [
        ([ISSUED, renamed(1, 5, "old", "card-payment")], []),
        ([ISSUED], ["warning[identity-mismatch]"]),
        ([*RIVALS, event(4, "resolved", previous_identity_event_uids="[@2, @3]", winning_event_uid="@2")], []),
        (RIVALS, BROKEN),
        ([renamed(1, 5, "old", "card-payment")], BROKEN),
        ([ISSUED, event(6, "issued", id="old")], BROKEN),
        ([ISSUED, renamed(1, 5, "wrong", "card-payment")], BROKEN),
        ([ISSUED, renamed(1, 2, "a", "b"), renamed(2, 1, "b", "a")], BROKEN),
        ([event(5, "retired")], ["error[invalid-value]"]),
        ([event(5, "issued")], ["error[missing-field]"]),
    ],
)
def test_identity_events_are_replayed(quick, events, expected):
    for path, text in events:
        quick.write(path, text)
    assert rules(quick, "validate") == expected


def test_which_files_are_read(quick):
    quick.edit("A", "label:", "committed: 1\nlabel:"), quick.commit()
    quick.edit("A", "committed", "staged"), quick.git("add", "--all")
    quick.edit("A", "staged", "working")

    def message(*arguments, **options):
        return [each["message"] for each in findings(quick, "validate", *arguments, **options)]

    assert message("--at", "main") == []
    assert message("--at", "HEAD") == ["unknown key `committed`"]
    assert message("--staged") == message(env={"GIT_INDEX_FILE": ".git/index"}) == ["unknown key `staged`"]
    assert message() == ["unknown key `working`"]


def test_untracked_files_count_and_ignored_ones_do_not(quick):
    quick.write(".markharness/axes/new.yml", "[")
    assert rules(quick, "validate") == ["error[yaml-syntax]"]
    quick.write(".gitignore", "new.yml\n")
    assert rules(quick, "validate") == []


def test_a_commit_is_blocked_only_by_its_own_errors(quick):
    committing = {"env": {"GIT_INDEX_FILE": ".git/index"}}
    quick.edit("A", "use: open-cart", "use: nothing"), quick.commit()
    quick.edit("A", "id:", "# A new line moves the old problem down.\nid:"), quick.git("add", "--all")
    assert rules(quick, "validate", **committing) == ["warning[unknown-procedure]"]
    assert rules(quick, "validate", "--staged") == ["error[unknown-procedure]"]
    quick.edit("A", "    results:", "      - use: nothing\n    results:"), quick.git("add", "--all")
    assert rules(quick, "validate", **committing) == ["warning[unknown-procedure]", "error[unknown-procedure]"]
