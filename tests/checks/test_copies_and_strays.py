"""`validate` on files that were copied, or saved under a name or in a folder that is not read."""

import pytest

from tests.authoring.intents import KNOWLEDGE, fields, uid
from tests.support.shop import A_UID, findings

PAY = f"{KNOWLEDGE}/features/checkout/pay"
BINDING = f"schema_version: 1\nrecord_kind: execution_binding\ncase_uid: {A_UID}\nmode: manual\n"


def blamed(repo, *options):
    return {(each["rule"], each["path"]) for each in findings(repo, "validate", *options)}


@pytest.mark.parametrize("name", ["a-copy", "z-copy"])
def test_the_copy_is_blamed_and_the_original_keeps_its_identity(quick, name):
    copy = f"{PAY}/{name}/scenario.yml"
    quick.write(copy, quick.read("A"))
    assert blamed(quick) == {("duplicate-id", copy), ("duplicate-uid", copy)}
    quick.edit(copy, "id: valid-card", f"id: {name}")
    quick.git("add", "--all")
    assert blamed(quick) == blamed(quick, "--staged") == {("duplicate-uid", copy)}
    quick.edit(copy, f"uid: {uid('S1')}\n", "")
    quick.run("validate", "--fix")
    assert (blamed(quick), fields(quick, "A")["uid"]) == (set(), uid("S1"))


def test_of_two_committed_files_the_one_that_the_events_do_not_know_is_blamed(quick):
    quick.run("knowledge", "rename", "card-payment", "payment")
    copy = f"{KNOWLEDGE}/requirements/a-copy/requirement.yml"
    quick.write(copy, quick.read("R").replace("id: payment", "id: a-copy"))
    quick.commit()
    assert ("duplicate-uid", copy) in blamed(quick, "--at", "HEAD")


@pytest.mark.parametrize(
    ("path", "original"),
    [
        (f"{PAY}/expired-card.yml", "A"),
        (f"{PAY}/expired-card/case.yaml", "A"),
        (f"{PAY}/valid-card/scenario copy.yml", "A"),
        (f"{KNOWLEDGE}/scenarios/expired.yml", "A"),
        (f"{KNOWLEDGE}/requirements/card-payment/gifts.yml", "R"),
        (".markharness/specs/gifts/requirement.yml", "R"),
        (".markharness/gifts.yml", "R"),
        (f".markharness/binding/{A_UID}.yml", None),
    ],
)
def test_a_record_that_is_not_read_gets_a_warning(quick, path, original):
    quick.write(path, quick.read(original).replace("\n", "\r\n") if original else BINDING)
    assert (blamed(quick), quick.run("validate").code) == ({("unread-record", path)}, 0)
    quick.commit()
    assert blamed(quick, "--at", "HEAD") == {("unread-record", path)}


def test_an_unknown_folder_gets_one_warning_and_other_yaml_none(quick):
    for name in "abc":
        quick.write(f".markharness/drafts/{name}.yml", quick.read("A"))
    quick.write(f"{PAY}/valid-card/cards.yml", "id: visa\nnumber: 4111\n")
    quick.write(".markharness/tools/settings.yml", "mode: fast\n")
    quick.write(".markharness/case-definitions/a/b.yml", quick.read("A"))
    [finding] = findings(quick, "validate")
    assert "neither are 2 more" in finding["message"]
