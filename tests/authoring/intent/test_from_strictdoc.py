import os
import subprocess
import sys

import pytest
import yaml

from tests.authoring.intents import assert_valid, fields, uid

pytestmark = pytest.mark.usefixtures("quick")

COMMAND = ("knowledge", "intent-from-strictdoc")


def document(*nodes, header=""):
    return f"[DOCUMENT]\nTITLE: Specification\n{header}" + "".join(f"\n[REQUIREMENT]\n{node}\n" for node in nodes)


def imported(repo, *arguments):
    """The requirements of the Intent, once `reconcile` has taken it, and the warnings."""
    printed = repo.run(*COMMAND, *arguments)
    assert printed.code == 0, printed.text
    applied = repo.run("knowledge", "reconcile", "-", stdin=printed.out)
    assert applied.code == 0, applied.text
    return {each["id"]: each for each in yaml.safe_load(printed.out)["requirements"]}, printed.err


def test_nodes_become_requirements_and_keep_their_identity_when_the_documents_change(shop):
    shop.write("docs/a.sdoc", document("UID: PAY-1\nTITLE: A", "MID: 0123\nUID: PAY-2\nTITLE: B", "TITLE: No key"))
    first, warnings = imported(shop, "docs/a.sdoc")
    assert {name: each["source_key"] for name, each in first.items()} == {"pay-1": "PAY-1", "sd-0123": "0123"}
    assert "docs/a.sdoc:13" in warnings
    uids = {name: fields(shop, f"requirements/{name}/requirement.yml")["uid"] for name in first}
    shop.commit()

    shop.write("docs/a.sdoc", document("MID: ff\nUID: PAY-1\nTITLE: Reworded", "UID: PAY-3\nTITLE: New"))
    shop.write("docs/b.sdoc", document("MID: 0123\nUID: MOVED-2\nTITLE: B"))
    shop.edit("SOURCE", "UID: REF-2\n", "UID: REF-9\n")
    second, warnings = imported(shop)
    assert {name: each.get("uid") for name, each in second.items()} == uids | {
        "pay-3": None,
        "refund-window": uid("R3"),
        "ref-9": None,
    }
    assert second["sd-0123"]["source_locator"] == "docs/b.sdoc"
    assert "no longer has `REF-2`" in warnings
    assert shop.run("knowledge", "remove", "refund-fee").code == 0
    assert_valid(shop)
    assert shop.run("pins") == (0, "", "")


def test_keys_that_make_the_same_slug_or_none_get_distinct_ids(shop):
    keys = ["A.1", "A-1", "要件", "仕様", "CARD-PAYMENT", "REF-1"]
    shop.write("other/a.sdoc", document(*(f"UID: {key}\nTITLE: T" for key in keys)))
    requirements, _ = imported(shop, "other")
    assert [each["source_key"] for each in requirements.values()] == keys
    assert not any("uid" in each for each in requirements.values())
    assert imported(shop, "other")[0].keys() == requirements.keys()


def test_doubt_gives_no_intent(shop):
    shop.write("broken.sdoc", document("UID: A\nSTATEMENT: >>>\nNever closed."))
    shop.write("twice.sdoc", document("UID: A\nTITLE: T", "UID: A\nTITLE: U"))
    for path, cause in {
        "broken.sdoc": "line 6: a multi-line value that is never closed",
        "twice.sdoc": "`twice.sdoc:4`, `twice.sdoc:8`",
        "docs/refund.sdoc": "did you mean `docs/refunds.sdoc`?",
        "..": "outside this repository",
    }.items():
        result = shop.run(*COMMAND, path)
        assert (result.code, result.out) == (2, "")
        assert cause in result.err


def test_only_written_mids_of_a_real_export_are_trusted(shop, tmp_path):
    nodes = ("MID: abc123\nUID: PAY-1\nTITLE: Written", "UID: PAY-2\nTITLE: Invented", "TITLE: Keyless")
    include = "\n[DOCUMENT_FROM_FILE]\nFILE: part.sdoc\n"
    shop.write("spec/main.sdoc", document(*nodes, header="OPTIONS:\n  ENABLE_MID: True\n") + include)
    shop.write("spec/part.sdoc", document("UID: PART-1\nTITLE: Included"))
    export = ["-m", "strictdoc.cli.main", "export", ".", "--formats=json", "--no-parallelization"]
    environment = os.environ | {"PYTHONUTF8": "1"}
    subprocess.run(
        [sys.executable, *export, f"--output-dir={tmp_path}/out"], cwd=shop.file("spec"), env=environment, check=True
    )
    index = tmp_path / "out/json/index.json"
    assert index.read_text(encoding="utf-8").count('"MID"') >= 3

    requirements, warnings = imported(shop, "--input", index)
    assert {name: (each["source_key"], each["source_locator"]) for name, each in requirements.items()} == {
        "sd-abc123": ("abc123", "spec/main.sdoc"),
        "pay-2": ("PAY-2", "spec/main.sdoc"),
        "part-1": ("PART-1", "spec/part.sdoc"),
    }
    assert "`Keyless`" in warnings

    shop.write("old/part.sdoc", shop.read("spec/part.sdoc"))
    assert "is in several files" in shop.run(*COMMAND, "--input", index).err
    assert all("uid" in each for each in imported(shop, "--input", index, "spec")[0].values())
