import pytest

from markharness_hooks.formats.keys import is_key, key_regex


def found(text, pattern=None):
    return [match[0] for match in key_regex(pattern).finditer(text)]


@pytest.mark.parametrize("key", ["REQ-12", "FR-001a", "FR-1.2", "SRS_CART_01_002", "R-1", "MD-5", "TLS-001", "ISO-01"])
def test_ids(key):
    assert is_key(key)
    assert found(f"Tests_{key}: [x], see {key}.") == [key, key]


@pytest.mark.parametrize(
    "name",
    ["UTF-8", "UTF_16", "SHA-256", "HMAC-SHA-256", "ISO-8601", "ISO-8859-1", "RFC-2119", "CVE-2024-3094", "req-1"],
)
def test_names_of_standards_are_no_ids(name):
    assert not is_key(name)
    assert found(f"use {name} here") == []


def test_an_id_is_matched_whole():
    assert found("FR-10 FR-1a FR-1-2 NFR-1 FR-1abc xFR-1") == ["FR-10", "FR-1a", "FR-1-2", "NFR-1"]
    assert found("FR-10 FR-1a FR-1-2 NFR-1 SUB-FR-1 FR-1.2", r"FR-\d") == []
    assert found("test_FR_1_refund 要件FR-2は") == ["FR_1", "FR-2"]


@pytest.mark.parametrize("pattern", [r"RFC-\d+", r"^RFC-\d+$", r"(?i)rfc-\d+", r"(RFC|REQ)-(\d+)"])
def test_a_pattern_replaces_the_default_and_its_exceptions(pattern):
    assert found("FR-1 and RFC-7", pattern) == ["RFC-7"]
