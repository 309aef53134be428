import pytest

from tests.engine.tree.sql import databases


@pytest.fixture(scope="session", params=["SQLite", "DuckDB", "PostgreSQL", "MariaDB"])
def database(request):
    opened = getattr(databases, request.param)()
    yield opened
    opened.connection.close()
