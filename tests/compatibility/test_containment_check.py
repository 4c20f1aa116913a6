import pytest

from tests.compatibility.containment import losses

OLD = {"count": 1, "message": "old words", "items": [{"id": "a"}, {"id": "a"}]}


def test_additions_and_new_wording_are_no_loss():
    new = {"count": 1, "message": "new words", "items": [{"id": "b"}, {"id": "a", "more": 1}, {"id": "a"}], "more": 1}
    assert losses(OLD, new) == []


@pytest.mark.parametrize(
    ("change", "loss"),
    [
        ({"count": 2}, "$.count was 1, and is 2"),
        ({"count": True}, "$.count was 1, and is True"),
        ({"message": None}, "$.message was 'old words', and is None"),
        ({"items": [{"id": "a"}]}, "$.items[1] is gone: {'id': 'a'}"),
        ({"items": [{"id": "a"}, {"name": "a"}]}, "$.items[1].id is gone"),
    ],
)
def test_a_loss_is_named(change, loss):
    assert losses(OLD, OLD | change) == [loss]
