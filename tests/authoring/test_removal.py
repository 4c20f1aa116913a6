import pytest

from tests.authoring.intents import KNOWLEDGE, apply, assert_valid, events, fields, files_of, in_pay, scenario, uid
from tests.support.shop import A_UID

pytestmark = pytest.mark.usefixtures("quick")

REMOVE = ("knowledge", "remove")


def test_a_requirement_leaves_every_link_and_an_inherited_link_is_pointed_out(shop):
    shop.edit("FEATURE", "label:", "# The main path.\nlabel:")
    assert shop.run(*REMOVE, "requirement", "card-payment").code == 0
    assert "requirement_uids: []\n# The main path.\n" in shop.read("FEATURE")
    assert not shop.file("R").parent.exists()
    result = shop.run(*REMOVE, uid("R4"))
    assert "their feature's requirements: `tc-refunds-request-full-price`" in result.out
    assert_valid(shop)


def test_a_feature_takes_its_subtree_but_not_bindings_events_or_ignored_files(shop):
    [_, created] = apply(shop, features=[{"id": "express", "forked_from": "checkout"}, *in_pay(scenario("new"))])[
        "created"
    ]
    binding = f".markharness/bindings/{A_UID}.yml"
    shop.write(binding, f"schema_version: 1\nrecord_kind: execution_binding\ncase_uid: {A_UID}\nmode: manual\n")
    folder = f"{KNOWLEDGE}/features/checkout"
    shop.write(".gitignore", "*.draft\n")
    shop.write(f"{folder}/ideas.draft", "Ideas")
    shop.write(f"{folder}/pay/notes.txt", "Notes")
    before = files_of(shop)
    preview = shop.run(*REMOVE, "checkout", "--check")
    assert (preview.code, files_of(shop)) == (1, before)

    result = shop.run(*REMOVE, "checkout")
    assert result.code == 0
    assert result.out == preview.out.replace("would remove", "removed").replace("would update", "updated")
    assert all(piece in result.out for piece in (binding, "ideas.draft", f"removed file {folder}/pay/notes.txt"))
    assert [path.name for path in shop.file(folder).iterdir()] == ["ideas.draft"]
    assert "forked_from" not in fields(shop, "features/express/feature.yml")
    assert shop.file(binding).exists()
    assert events(shop, created["uid"]) == ["issued new"]


def test_a_name_must_mean_exactly_one_element(shop):
    apply(shop, features=in_pay(scenario("last-day")))
    before = files_of(shop)
    ambiguous, unknown = shop.run(*REMOVE, "last-day"), shop.run(*REMOVE, "feature", "chekout")
    assert (ambiguous.code, unknown.code, files_of(shop)) == (1, 1, before)
    assert "`scenario checkout/pay/last-day`, `scenario refunds/request/last-day`" in ambiguous.err
    assert "did you mean `checkout`?" in unknown.err
    assert shop.run(*REMOVE, "scenario", "checkout/pay/last-day").out == "removed scenario checkout/pay/last-day\n"
    assert shop.run(*REMOVE, A_UID).out == "removed scenario checkout/pay/valid-card\n"


def test_several_names_go_together_or_not_at_all(quick):
    before = files_of(quick)
    assert (quick.run(*REMOVE, "card-payment", "chekout").code, files_of(quick)) == (1, before)
    result = quick.run(*REMOVE, "card-payment", "checkout/pay", A_UID, "REF-1")
    assert result.out.count("removed scenario checkout/pay/valid-card\n") == 1
    assert not any(quick.file(name).exists() for name in ("R", "BEHAVIOR", "B", "EXTERNAL"))
    assert fields(quick, "FEATURE")["requirement_uids"] == []
    assert_valid(quick)
