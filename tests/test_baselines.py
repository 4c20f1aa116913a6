import pytest

from tests.support.baselines import assert_matches_baseline


def test_baselines_differ_only_in_excluded_paths_and_key_order(tmp_path):
    folders = {"local": tmp_path / "local", "reference": tmp_path}
    (tmp_path / "a.json").write_text('{"kept": 1, "items": [{"uid": "old"}]}', encoding="utf-8")
    assert_matches_baseline("a.json", '{"items": [{"uid": "new"}], "kept": 1}', ["items.*.uid"], **folders)
    assert "new" in (tmp_path / "local" / "a.json").read_text(encoding="utf-8")
    for name, output in (("a.json", '{"items": [{"uid": "new"}], "kept": 2}'), ("missing.txt", "")):
        with pytest.raises(AssertionError, match="make accept"):
            assert_matches_baseline(name, output, ["items.*.uid"], **folders)
