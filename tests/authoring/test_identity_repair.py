import sys

import pytest

from fixtures.repo import SHOP
from tests.authoring.intents import KNOWLEDGE, apply, assert_valid, events, fields, files_of, uid
from tests.support.shop import A, rules

FIX = ("validate", "--fix")
BY_HAND = "# Written by hand.\nid: gifts\nsource: native\nlabel: Gifts\naxis: []\n"
GIFTS = "requirements/gifts/requirement.yml"
# Ends the process without any clean-up, as a kill does, after the first file of a write is in place.
DIES_MIDWAY = """
import os, sys
from pathlib import Path
from markharness_hooks.authoring.disk.transaction import Transaction
with Transaction(Path("."), progress=lambda done, total: done > total / 2 and os._exit(9)) as writes:
    writes.write(sys.argv[1], b"id: [half")
    writes.write("last.txt", b"")
"""


def test_a_sound_project_is_left_alone(shop):
    assert shop.run(*FIX) == (0, "", "")
    assert shop.git("status", "--porcelain") == ""
    assert shop.run(*FIX, "--at", "HEAD").code == 2


def test_a_plain_validate_loads_nothing_that_writes(shop):
    imports = shop.run("validate", env={"PYTHONPROFILEIMPORTTIME": "1"}).err
    assert "markharness_hooks.checks.validate.check" in imports
    assert "authoring" not in imports


def test_a_hand_written_file_gets_a_uid_and_an_event_and_nothing_is_staged(shop):
    shop.write(f"{KNOWLEDGE}/{GIFTS}", BY_HAND)
    shop.write(f"{KNOWLEDGE}/requirements/broken/requirement.yml", "id: [")
    result = shop.run(*FIX, "--format", "json")
    assert result.code == 1
    assert f"gave a UID to {KNOWLEDGE}/{GIFTS}" in result.err
    assert [each["rule"] for each in result.json["findings"]] == ["yaml-syntax"]
    new_uid = fields(shop, GIFTS)["uid"]
    assert shop.read(f"{KNOWLEDGE}/{GIFTS}") == f"{BY_HAND}uid: {new_uid}\n"
    assert events(shop, new_uid) == ["issued gifts"]
    assert shop.git("diff", "--cached", "--name-only") == ""


def test_a_uid_typed_by_hand_gets_its_event_once(shop):
    shop.write(f"{KNOWLEDGE}/{GIFTS}", f"{BY_HAND}uid: {uid('R9')}\n")
    assert [shop.run(*FIX).code for _ in range(2)] == [1, 0]
    assert events(shop, uid("R9")) == ["issued gifts"]


def test_an_id_edited_by_hand_is_recorded_and_followed(shop):
    apply(shop, features=[{"uid": uid("F1"), "id": "till"}, {"id": "express", "forked_from": "till"}])
    shop.edit("FEATURE", "id: till", "id: purchase")
    assert "warning[identity-mismatch]" in rules(shop, "validate")
    result = shop.run(*FIX)
    assert (result.code, result.out) == (1, "")
    assert "recorded the rename from till to purchase" in result.err
    assert events(shop, uid("F1")) == ["issued checkout", "renamed checkout till", "renamed till purchase"]
    assert_valid(shop)


def test_a_copy_with_the_same_uid_is_not_taken_for_a_rename(shop):
    apply(shop, requirements=[{"uid": uid("R1"), "id": "card"}])
    shop.write(f"{KNOWLEDGE}/{GIFTS}", f"{BY_HAND}uid: {uid('R1')}\n")
    before = files_of(shop)
    assert "error[duplicate-uid]" in rules(shop, *FIX)
    assert files_of(shop) == before


@pytest.mark.parametrize(("command", "code"), [(FIX, 1), (("knowledge", "remove", "refund-fee"), 0)])
def test_an_interrupted_write_is_settled_before_the_project_is_read(shop, command, code):
    original = shop.read("R")
    path = shop.file("R").relative_to(shop.path).as_posix()
    assert shop.call(sys.executable, "-c", DIES_MIDWAY, path).code == 9
    assert "error[interrupted-write]" in rules(shop, "validate")
    result = shop.run(*command)
    assert result.code == code
    assert "undid an interrupted write" in result.err
    assert shop.read("R") == original
    assert_valid(shop)


@pytest.mark.parametrize(
    ("command", "path", "code"),
    [
        (("binding", "set", "--case", A, "--mode", "manual"), "A", 0),
        (("release", "scope", "set", "--release", "v1", "--case", A), "A", 0),
        (("pins", "--fix"), "SOURCE", 1),
    ],
)
def test_no_command_writes_what_it_read_in_half_a_write(quick, command, path, code):
    assert quick.call(sys.executable, "-c", DIES_MIDWAY, SHOP[path]).code == 9
    result = quick.run(*command)
    assert (result.code, "undid an interrupted write" in result.err) == (code, True), result.text
    assert quick.git("diff") == ""


def test_whatever_reads_the_working_tree_says_that_a_write_was_interrupted(quick):
    quick.write("report.xml", '<testsuite><testcase name="test"/></testsuite>')
    assert quick.call(sys.executable, "-c", DIES_MIDWAY, SHOP["A"]).code == 9
    codes = {
        "inventory": 2,
        "show card-payment": 2,
        "show --search card": 2,
        "impact --worktree": 2,
        "results report.xml": 2,
        "verify": 2,
        "pins": 2,
        "binding list": 2,
        "knowledge intent-from-strictdoc": 2,
        "generate --check": 1,
        "check": 1,
        "prime": 0,
    }
    for command, code in codes.items():
        result = quick.run(*command.split())
        assert (result.code, "was interrupted" in result.text) == (code, True), command
    assert quick.run("inventory", "--at", "HEAD").code == 0


def test_a_uid_line_that_was_deleted_by_mistake_is_put_back(shop):
    for path in ("R", "A"):
        shop.write(path, shop.read(path).partition("uid:")[0])
    assert "put back the committed UID" in shop.run("validate", "--fix").err
    assert shop.git("status", "--porcelain", "--", ":!*.lock") == ""
