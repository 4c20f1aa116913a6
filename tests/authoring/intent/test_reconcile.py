import codecs

import pytest

from tests.authoring.intents import (
    KNOWLEDGE,
    apply,
    assert_valid,
    events,
    fields,
    files_of,
    in_pay,
    reconcile,
    scenario,
    uid,
)
from tests.support.contracts import assert_matches_contract
from tests.support.shop import A_UID, A, R, change_requirement, impact

pytestmark = pytest.mark.usefixtures("quick")

PAY = f"{KNOWLEDGE}/features/checkout/pay"


def test_the_template_starts_a_project_in_a_subfolder_before_the_first_commit(repo):
    repo.write("qa/.markharness/config.toml", "schema_version = 1\n")
    template = repo.run("knowledge", "reconcile", "--print-template").out
    repo.write("intent.yml", codecs.BOM_UTF8 + template.replace("\n", "\r\n").encode())
    created = repo.run("knowledge", "reconcile", "intent.yml", "--json").json["created"]
    assert [each["kind"] for each in created] == ["requirement", "feature", "behavior", "scenario"]
    assert all(each["uid"] in repo.read(f"qa/{each['path']}") for each in created)
    assert len(list(repo.file("qa/.markharness/identity-events").glob("*/*/*.yml"))) == 4
    assert_valid(repo)
    again = repo.run("knowledge", "reconcile", "-", "--check", stdin=template)
    assert again == (0, "0 to create, 0 to update, 4 unchanged.\n", "")


def test_check_writes_nothing_and_promises_no_uid(shop):
    result = reconcile(shop, "--check", "--json", features=in_pay(scenario("new")))
    assert result.code == 1
    assert [(each["id"], each["uid"]) for each in result.json["created"]] == [("new", None)]
    assert_matches_contract("intent_reconciled", result.json)
    assert shop.git("status", "--porcelain") == ""


def test_ac01_a_requirements_features_are_derived_from_their_links(shop):
    before = shop.read("R")
    apply(shop, features=[{"id": "wallet", "contributes_to": [uid("R1")]}])
    assert shop.read("R") == before
    change_requirement(shop)
    shop.commit()
    [requirement] = impact(shop)["requirements"]
    assert (requirement["requirement_id"], requirement["feature_ids"]) == (R, ["checkout", "wallet"])


def test_ac07_a_scenario_created_again_has_new_uids_and_ac07b_a_restored_one_the_old(shop):
    def case_uids():
        [requirement] = impact(shop, "--worktree")["requirements"]
        return {case["case_id"]: case["case_uid"] for case in requirement["cases"]}

    old = fields(shop, "A")
    change_requirement(shop)
    assert shop.run("knowledge", "remove", A).code == 0
    apply(shop, features=in_pay({key: old[key] for key in ("id", "label", "description", "phases")}))
    new = fields(shop, "A")
    assert new["uid"] != old["uid"]
    assert new | {"uid": old["uid"]} == old
    assert case_uids()[A] not in (A_UID, None)
    shop.git("restore", str(shop.file("A")))
    assert case_uids()[A] == A_UID
    assert_valid(shop)


def test_an_edit_keeps_comments_line_ends_and_other_fields(shop):
    text = ("# Agreed with the bank.\n" + shop.read("A") + "generated_by: llm # Draft\n").replace("\n", "\r\n")
    shop.write("A", text)
    result = reconcile(shop, features=in_pay({"uid": uid("S1"), "label": "404", "implementation_note": None}))
    assert result.out == "updated scenario checkout/pay/valid-card (label)\n0 created, 1 updated, 2 unchanged.\n"
    assert shop.read("A") == text.replace("Valid card", '"404"')


def test_values_that_mean_the_same_leave_a_file_alone(shop):
    shop.edit("A", "description: |\n  The card", "description: The card")
    before = files_of(shop)
    apply(shop, features=in_pay({"uid": uid("S1"), "description": "The card is accepted.\r\n\n", "contributes_to": []}))
    assert files_of(shop) == before


def test_bare_words_and_numbers_come_back_as_typed(shop):
    intent = "format: markharness/knowledge-intent/v1\nmode: merge\nrequirements:\n" + "".join(
        f"  - {{id: {name}, source: native, label: {label}}}\n"
        for name, label in (("404", "404"), ("on", "yes"), ("007", "'a: b'"), ("1e3", "1.10"))
    )
    assert shop.run("knowledge", "reconcile", "-", stdin=intent).code == 0
    stored = [fields(shop, f"requirements/{name}/requirement.yml") for name in ("404", "on", "007", "1e3")]
    assert {each["id"]: each["label"] for each in stored} == {"404": "404", "on": "yes", "007": "a: b", "1e3": "1.10"}
    assert_valid(shop)


def test_a_rename_leaves_the_folder_and_updates_children_and_forks(shop):
    apply(shop, features=[{"id": "express", "forked_from": "checkout"}])
    for name in ("till", "purchase"):
        apply(shop, features=[{"uid": uid("F1"), "id": name, "behaviors": [{"uid": uid("B1"), "id": "settle"}]}])
    assert fields(shop, "BEHAVIOR")["feature"] == "purchase"
    assert fields(shop, "B")["behavior"] == "settle"
    assert fields(shop, "features/express/feature.yml")["forked_from"] == "purchase"
    assert events(shop, uid("F1")) == ["issued checkout", "renamed checkout till", "renamed till purchase"]
    assert_valid(shop)


def test_two_scenarios_trade_ids_and_take_their_other_files_along(shop):
    shop.write(f"{PAY}/valid-card/receipt.txt", "Paid")
    outcome = apply(
        shop, features=in_pay({"uid": uid("S1"), "id": "declined-card"}, {"uid": uid("S2"), "id": "valid-card"})
    )
    assert_matches_contract("intent_reconciled", outcome)
    assert outcome["updated"][0]["previous_path"] == f"{PAY}/valid-card/scenario.yml"
    assert (fields(shop, "B")["uid"], fields(shop, "A")["uid"]) == (uid("S1"), uid("S2"))
    assert shop.read(f"{PAY}/declined-card/receipt.txt") == "Paid"
    assert_valid(shop)


def test_a_scenario_moves_to_a_new_behavior_and_frees_its_id(shop):
    procedures = [{"name": "open-cart", "steps": ["Open it."]}]
    behavior = {"id": "tap", "description": "Tap.", "procedures": procedures, "scenarios": [{"uid": uid("S1")}]}
    apply(shop, features=[*in_pay(scenario("valid-card")), {"id": "wallet", "behaviors": [behavior]}])
    moved = fields(shop, "features/wallet/tap/valid-card/scenario.yml")
    assert (moved["uid"], moved["behavior"], events(shop, uid("S1"))) == (uid("S1"), "tap", [])
    assert fields(shop, "A")["description"] == "Shown.\n"
    assert_valid(shop)


def test_switching_source_drops_the_old_fields_and_pins_the_working_file(shop):
    shop.edit("SOURCE", "30 days", "14 days")
    external = {"source": "external", "source_locator": "docs/refunds.sdoc", "source_key": "REF-1"}
    apply(
        shop,
        requirements=[
            {"uid": uid("R1"), **external, "source_revision": "current"},
            {"uid": uid("R3"), "source": "native"},
        ],
    )
    pin = shop.git("hash-object", "docs/refunds.sdoc")
    assert fields(shop, "R") == {"id": R, **external, "source_revision": pin, "axis": [], "uid": uid("R1")}
    native = {"id": "refund-window", "source": "native", "label": "refund-window", "axis": [], "uid": uid("R3")}
    assert fields(shop, "EXTERNAL") == native


def test_an_empty_list_clears_a_scenarios_own_links(shop):
    behavior = {"id": "request", "scenarios": [{"uid": uid("S6"), "contributes_to": []}]}
    apply(shop, features=[{"uid": uid("F3"), "behaviors": [behavior]}])
    assert "requirement_uids" not in fields(shop, "features/refunds/request/full-price/scenario.yml")


def test_a_foreign_key_is_ignored_with_a_warning(shop):
    steps = [{"action": "Act.", "owner": "Shop QA"}]
    result = reconcile(shop, features=in_pay(scenario("new", phases=[{"steps": steps, "results": ["Seen."]}])))
    assert result.code == 0
    assert "warning[ignored_key] the key `owner` is ignored" in result.err
    assert_valid(shop)
