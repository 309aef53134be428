import pytest

from likewise.ui import session


@pytest.fixture(autouse=True)
def fresh_server(shared_calculations):
    """AppTest's visitors never leave, and each run of a page would go through them all."""
    session.visits()._by_token.clear()
