import re

import pytest

from markharness_hooks.authoring.identity import issued_event, new_uid, renamed_event
from markharness_hooks.model.errors import Refused

ENTITY = "01K5A0000000000000000000F1"
ULID = "[0-9A-HJKMNP-TV-Z]{26}"
RECORDED = r"recorded_at: \d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ\n"


def test_uids_are_distinct_ulids():
    uids = {new_uid() for _ in range(1000)}
    assert len(uids) == 1000
    assert all(re.fullmatch(ULID, uid) for uid in uids)


def test_an_issued_event_is_named_after_its_own_uid():
    _, path, data = issued_event("feature", ENTITY, "404")
    uid = re.fullmatch(rf"\.markharness/identity-events/features/{ENTITY}/({ULID})\.yml", path)[1]
    start = f"identity_event_uid: {uid}\nentity_uid: {ENTITY}\nentity_kind: feature\n"
    assert re.fullmatch(f"{start}{RECORDED}type: issued\nid: '404'\n", data.decode())


def test_a_renamed_event_names_its_predecessor():
    previous = new_uid()
    event = renamed_event("scenario", ENTITY, previous=previous, from_id="a", to_id="b")
    end = f"scenario\nprevious_identity_event_uid: {previous}\n{RECORDED}type: renamed\nfrom_id: a\nto_id: b\n$"
    assert re.search(end, event.data.decode())


def test_a_uid_that_is_no_ulid_names_no_folder():
    with pytest.raises(Refused, match="not a ULID"):
        issued_event("feature", "../x", "a")
