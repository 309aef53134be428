import os

import pytest

from tests.engine.tree.sql.databases import DuckDB, MariaDB, PostgreSQL, SQLite


def if_running(server):
    reason = f"needs a {server.__name__} server; .ci/run starts one, and sets {server.port_variable}"
    return pytest.param(server, marks=pytest.mark.skipif(server.port_variable not in os.environ, reason=reason))


@pytest.fixture(scope="session", params=[SQLite, DuckDB, if_running(PostgreSQL), if_running(MariaDB)])
def database(request):
    opened = request.param()
    yield opened
    opened.connection.close()
