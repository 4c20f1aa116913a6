import pytest

from tests.support.contracts import assert_matches_contract
from tests.support.shop import A_UID, A, B, change_requirement

B_UID = "db7d9977-692d-5a5d-8617-4526f8eeb5bd"
BINDING = f".markharness/bindings/{A_UID}.yml"
SCOPE = ".markharness/releases/v1.yml"


def bind(repo, case, *more, mode="manual"):
    return repo.run("binding", "set", f"--case-uid={case}", "--mode", mode, *more)


def set_scope(repo, *more, release="v1", **options):
    return repo.run("release", "scope", "set", f"--release={release}", *more, **options)


def every_file(folder):
    return {path for path in folder.rglob("*") if ".git" not in path.parts}


@pytest.mark.parametrize("name", [A, A_UID, A_UID.upper()])
def test_a_case_is_named_by_id_or_uid(quick, name):
    written = bind(quick, name, "--reference", "a: b", "--json", mode="automated").json
    assert_matches_contract("binding_set", written)
    assert written["case_uid"] == A_UID
    listing = quick.run("binding", "list", "--json").json
    assert_matches_contract("bindings_listed", listing)
    assert [(each["case_uid"], each["reference"]) for each in listing["bindings"]] == [(A_UID, "a: b")]
    assert quick.run("binding", "list").out == f"{A}  {A_UID}  automated  a: b\n"


def test_a_binding_is_replaced_but_keeps_its_comments(quick):
    bind(quick, A, "--reference", "tests/pay.py")
    quick.edit(BINDING, "mode: manual\n", "# Needs a real card.\nmode: manual\nresult: passed\n")
    result = bind(quick, A, mode="automated")
    assert "`tests/pay.py` is gone" in result.err
    assert quick.read(BINDING).endswith("# Needs a real card.\nmode: automated\n")


def test_an_equal_record_is_not_touched(quick):
    bind(quick, A)
    saved = quick.read(BINDING).replace("\n", "\r\n")
    quick.write(BINDING, saved)
    assert "no change" in bind(quick, A).out
    assert quick.read(BINDING) == saved


def test_an_unparsable_binding_stops_the_list_and_can_be_set_again(quick):
    quick.write(BINDING, "mode: [ # half")
    listing = quick.run("binding", "list")
    assert (listing.code, listing.out) == (2, "")
    assert BINDING in listing.err
    assert bind(quick, A).code == quick.run("binding", "list").code == 0


@pytest.mark.parametrize("name", ["", " ", ".x", "a/b", "a\\b", "a:b", "a\nb", "x" * 300, "tc-nothing"])
def test_a_name_that_cannot_be_stored_writes_nothing(quick, name):
    before = every_file(quick.path)
    assert bind(quick, name).code == 1
    assert every_file(quick.path) == before


def test_a_misspelt_id_is_refused_and_an_unknown_uid_is_a_warning(quick):
    assert f"did you mean `{A}`?" in bind(quick, A[:-1]).err
    result = bind(quick, A_UID.replace("c67", "000"))
    assert (result.code, "no test case has the UID" in result.err) == (0, True)
    assert "(unknown case)" in quick.run("binding", "list").out


def test_a_case_without_uid_cannot_be_recorded(quick):
    quick.edit("A", "uid:", "# uid:")
    change_requirement(quick)
    quick.commit()
    for result in (bind(quick, A), set_scope(quick, "--from-impact", "main")):
        assert (result.code, "validate --fix" in result.err) == (1, True)


@pytest.mark.parametrize("release", ["../../etc/passwd", "..", "/abs/path", ".hidden", "", "V1", "v1\n", "v" * 300])
def test_ac28_a_bad_release_id_makes_no_file_anywhere(quick, tmp_path, release):
    before = every_file(tmp_path)
    assert set_scope(quick, "--case-uid", A, release=release).code == 1
    assert quick.run("release", "scope", "show", f"--release={release}").code == 2
    assert every_file(tmp_path) == before


def test_a_scope_is_sorted_without_repeats_and_is_replaced(quick):
    set_scope(quick, "--case-uid", B, A, "--case-uid", A_UID)
    head = "schema_version: 1\nrecord_kind: release_scope\nrelease_id: v1\ncase_uids:"
    assert quick.read(SCOPE) == f"{head}\n- {A_UID}\n- {B_UID}\n"
    assert "0 added, 2 dropped" in set_scope(quick).out
    assert quick.read(SCOPE) == f"{head} []\n"


def test_a_scope_is_shown_from_a_commit(quick):
    set_scope(quick, "--case", A, release="1.2")
    uncommitted = quick.run("release", "scope", "show", "--release", "1.2")
    assert (uncommitted.code, "uncommitted changes" in uncommitted.err) == (2, True)
    quick.commit()
    shown = quick.run("release", "scope", "show", "--release", "1.2").json
    assert_matches_contract("release_scope", shown)
    assert (shown["release_id"], shown["case_uids"]) == ("1.2", [A_UID])
    assert f"{A_UID}  {A}" in quick.run("release", "scope", "show", "--release", "1.2", "--format", "text").out


def test_a_scope_starts_from_the_impact(quick):
    change_requirement(quick)
    quick.commit()
    result = set_scope(quick, "--from-impact", "main", "--case", "tc-refunds-request-last-day")
    assert "affects 2 cases" in result.out
    assert "3 cases in scope" in result.out
    assert f"- {A_UID}\n- {B_UID}\n" in quick.read(SCOPE)


def test_names_come_from_standard_input_but_an_empty_pipe_empties_nothing(shop):
    assert set_scope(shop, "--case", "-", stdin=f"\ufeff{A}\r\n{B_UID}\r\n").code == 0
    assert set_scope(shop, "--case", "-").code == 1
    assert shop.read(SCOPE).endswith(f"- {A_UID}\n- {B_UID}\n")


def test_a_scope_that_git_would_ignore_is_refused(quick):
    quick.write(".gitignore", "releases/\n")
    assert "Git would ignore" in set_scope(quick).err
    assert not quick.file(SCOPE).exists()


def test_several_cases_are_bound_together_or_not_at_all(quick):
    before = every_file(quick.path)
    assert (bind(quick, A, "--case", "tc-nothing").code, every_file(quick.path)) == (1, before)
    written = bind(quick, A, "--case", B, "--json").json
    assert [each["case_uid"] for each in written] == [A_UID, B_UID]
    assert quick.run("binding", "list").out.count("manual") == 2
