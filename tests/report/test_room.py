from hypothesis import given
from hypothesis import strategies as st

from markharness_hooks.report.impact.room import Room, fitted


@given(st.lists(st.integers(1, 300), max_size=300), st.integers(0, 300), st.integers(0, 20_000))
def test_what_is_fitted_stays_within_the_limit_and_is_whole_if_it_can_be(sizes, folded_count, most_bytes):
    room = Room()

    def render():
        rows = ["x" * size for size in room.fit(sizes, "pair")]
        return "".join(["head", *rows, *room.fit("y" * folded_count, "test", folded=True)])

    whole, text = render(), fitted(render, room, most_bytes)
    if most_bytes < len("head"):
        assert text is None
    elif len(whole) <= most_bytes * 0.9:
        assert text == whole
    else:
        assert len(text) <= most_bytes
        assert len(text) > most_bytes * 0.9 - 302


def test_rendering_stops_once_no_list_can_grow():
    room = Room()
    texts = []

    def render():
        texts.append("".join(room.fit(["x" * 100] * 3000, "pair")))
        return texts[-1]

    assert fitted(render, room, 100_000) == texts[-1]
    assert len(set(texts)) == len(texts)


def test_long_lists_that_fit_are_rendered_in_full_only_once():
    room = Room()
    lengths = []

    def render():
        pairs, tests = room.fit(["x" * 2000] * 3000, "pair"), room.fit(["x"] * 3000, "test", folded=True)
        lengths.append((len(pairs), len(tests)))
        return "".join([*pairs, *tests])

    assert len(fitted(render, room, 1_000_000)) == 400 * 2000 + 400
    assert lengths == [(48, 6), (400, 400)]
