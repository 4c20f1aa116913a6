import pytest

from tests.support.shop import change_requirement


@pytest.fixture
def changed(shop):
    """R changed in the branch's one commit, so its pairs with A and B are open."""
    change_requirement(shop)
    shop.commit("Accept debit cards")
    return shop
