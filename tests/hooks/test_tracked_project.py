"""Requirements in Markdown and tests in code, under the real pre-commit."""

import pytest

from tests.support.shop import rules_in, states, trailers_in
from tests.support.tracked import DOCUMENT, TESTS, shorten_window

pytestmark = pytest.mark.xdist_group("installed-hooks")


def test_from_a_refused_push_to_a_confirmed_one_through_a_rebase_and_a_rename(hooked_tracked):
    repo = hooked_tracked

    def push():
        return repo.call("git", "push", "--force", "origin", "work")

    repo.git("push", "--quiet", "--no-verify", "origin", "main")
    shorten_window(repo), repo.commit()
    refused = push()
    assert (refused.code, set(rules_in(refused.text))) == (1, {"error[unconfirmed-pair]"})

    typed = [line.rpartition(" @")[0] for line in trailers_in(refused.text)]
    repo.commit("Review", *typed)
    assert trailers_in(repo.git("log", "-1", "--format=%B")) == trailers_in(refused.text)

    repo.git("switch", "--quiet", "main")
    repo.edit(TESTS, "test_last_day", "test_on_the_last_day"), repo.commit()
    repo.git("push", "--quiet", "origin", "main")
    repo.git("rebase", "--quiet", "main", "work")
    repo.edit(TESTS, "test_too_late", "test_a_day_too_late"), repo.commit()
    accepted = push()
    assert (accepted.code, rules_in(accepted.text)) == (0, [])
    assert {case: state for (_, case), state in states(repo).items()} == {
        f"{TESTS}::test_on_the_last_day": "confirmed",
        f"{TESTS}::test_a_day_too_late": "confirmed",
    }

    repo.edit(DOCUMENT, "14 days", "7 days"), repo.commit()
    assert push().code == 1
