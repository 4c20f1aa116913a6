import json

import pytest

from tests.support.automation import bind
from tests.support.contracts import assert_matches_contract
from tests.support.shop import A_UID, A, change_case

pytestmark = pytest.mark.usefixtures("quick")


def test_it_holds_the_whole_graph_and_writes_nothing(shop):
    bind(shop, A_UID, "no-such-case")
    shop.remove(".markharness/knowledge/features/shipping/quote")
    shop.remove("SOURCE")
    shop.commit()
    inventory = shop.run("inventory").json
    assert_matches_contract("inventory", inventory)
    assert [each["case_id"] for each in inventory["bindings"]] == [A, None]
    assert {"requirement_id": "refund-fee", "case_id": "tc-refunds-request-full-price"} in inventory["links"]
    assert {"requirement_id": "refund-window", "case_id": "tc-refunds-request-full-price"} not in inventory["links"]
    assert [pin["head_revision"] for pin in inventory["pins"]] == [None, None]
    assert [gap["feature_id"] for gap in inventory["gaps"]] == ["shipping"]
    assert shop.git("status", "--porcelain", "--ignored") == ""


def test_the_same_files_give_the_same_bytes_committed_or_not(shop):
    original = shop.run("inventory").out
    change_case(shop)
    edited = shop.run("inventory").out
    assert shop.run("inventory", "--staged").out == original != edited
    shop.commit()
    assert shop.run("inventory", "--no-cache").out == edited
    assert shop.run("inventory", "--at", "main").out == original


def test_check_tells_a_missing_or_outdated_file(shop):
    write = ("inventory", "--output", "docs/graph/inventory.json")
    assert shop.run(*write, "--check").code == 1
    assert not shop.file("docs/graph").exists()
    assert shop.run(*write) == (0, "", "")
    assert shop.read(write[-1]) == shop.run("inventory").out
    shop.write(write[-1], "\ufeff" + shop.read(write[-1]).replace("\n", "\r\n"))
    assert shop.run(*write, "--check").code == 0
    change_case(shop)
    assert shop.run(*write, "--check").code == 1
    assert shop.run("inventory", "--check").code == 2


def test_a_cut_off_inventory_is_replaced(shop):
    shop.write("inventory.json", shop.run("inventory").out[:300])
    assert shop.run("inventory", "--output", "inventory.json").code == 0
    assert json.loads(shop.read("inventory.json"))["cases"]


@pytest.mark.parametrize("path", ["docs/refunds.sdoc", "docs", ".markharness/inventory.json"])
def test_output_replaces_no_other_file_and_stays_out_of_the_knowledge(shop, path):
    assert shop.run("inventory", "--output", path).code == 2
    assert shop.git("status", "--porcelain") == ""


def test_broken_knowledge_gives_no_partial_graph(shop):
    shop.write("A", "id: [")
    result = shop.run("inventory")
    assert (result.code, result.out) == (2, "")


def test_a_file_without_the_steps_is_current_until_a_step_changes(quick):
    inventory = quick.run("inventory").json
    assert all(case.pop("phases")[0]["steps"] for case in inventory["cases"])
    quick.write("inventory.json", json.dumps(inventory))
    assert quick.run("inventory", "--output", "inventory.json", "--check").code == 0
    quick.edit("A", "Pay with a ", "Pay with a new ")
    assert quick.run("inventory", "--output", "inventory.json", "--check").code == 1
