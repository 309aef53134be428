import pytest


@pytest.fixture(autouse=True)
def sharing(shared_calculations):
    """These tests are of what the engine is asked, and of what is done with its answers."""
