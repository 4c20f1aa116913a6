"""Files that Git and the disk disagree about are never overwritten or duplicated."""

import os

import pytest

from tests.authoring.intents import KNOWLEDGE, apply, files_of, in_pay, problems, reconcile, scenario, uid

CONFLICT = "conflicting_existing_value"


def test_an_ignored_file_keeps_its_place_and_its_id(shop):
    shop.write(".gitignore", "draft/\nbuild/\n")
    shop.write(f"{KNOWLEDGE}/features/draft/feature.yml", f"id: wallet\nuid: {uid('F9')}\n")
    features = [{"id": "draft"}, {"id": "wallet"}, {"id": "build", "behaviors": [{"id": "b", "description": "D"}]}]
    assert problems(shop, features=features) == [f"{CONFLICT} features[{n}].id" for n in range(3)]
    assert "Git ignores that file" in reconcile(shop, features=[{"uid": uid("F9")}]).err
    assert len(apply(shop, features=[{"id": "gifts"}])["created"]) == 1


def test_an_event_that_git_would_ignore_stops_the_write(shop):
    shop.write(".gitignore", "identity-events/\n")
    assert problems(shop, features=[{"id": "wallet"}]) == ["write_refused <document>"]


def test_a_sparse_checkout_neither_hides_an_id_nor_loses_a_file(shop):
    shop.git("update-index", "--refresh")
    shop.git("sparse-checkout", "set", "--no-cone", "/*", f"!/{KNOWLEDGE}/features/checkout/")
    before = files_of(shop)
    assert not shop.file("A").exists()
    assert problems(shop, features=[{"id": "checkout"}]) == ["ambiguous_identity features[0].id"]
    for result in (
        reconcile(shop, features=in_pay({"uid": uid("S1"), "id": "good-card"})),
        shop.run("knowledge", "remove", "checkout"),
        shop.run("knowledge", "remove", "card-payment"),
    ):
        assert result.code == 1
        assert "git sparse-checkout add" in result.err
    assert files_of(shop) == before


def test_an_edit_that_git_overlooks_is_not_written_over(shop):
    shop.git("update-index", "--assume-unchanged", str(shop.file("R")))
    shop.edit("R", "Card payment", "My wording")
    assert problems(shop, requirements=[{"uid": uid("R1"), "label": "Theirs"}]) == ["stale_plan <document>"]


@pytest.mark.skipif(os.name == "nt", reason="making a symlink needs a privilege")
def test_a_symlinked_folder_is_not_written_through(shop, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    shop.file(f"{KNOWLEDGE}/features/checkout/pay/new").symlink_to(tmp_path / "elsewhere")
    assert problems(shop, features=in_pay(scenario("new"))) == [f"{CONFLICT} features[0].behaviors[0].scenarios[0].id"]
    assert not list((tmp_path / "elsewhere").iterdir())
