"""The four databases that exported SQL is run in, each behind the same few calls."""

import csv
import io
import os
import sqlite3

import pandas as pd


class Database:
    """Holds one temporary table, so that tests in other processes can share a server."""

    quote = '"'
    placeholder = "?"
    text = "TEXT"
    double = "DOUBLE PRECISION"
    moment = "TIMESTAMP"

    def load(self, columns, rows):
        """`columns` gives each name its SQL type."""
        quote = self.quote
        declared = [f"{quote}{name.replace(quote, quote * 2)}{quote} {kind}" for name, kind in columns.items()]
        self.run("DROP TABLE IF EXISTS cases")
        self.run(f"CREATE TEMPORARY TABLE cases (place INTEGER, {', '.join(declared)})")
        row_of_marks = f"({', '.join([self.placeholder] * (len(columns) + 1))})"
        cells = [cell for place, row in enumerate(rows) for cell in (place, *row)]
        self.run(f"INSERT INTO cases VALUES {', '.join([row_of_marks] * len(rows))}", cells)

    def import_text(self, content, separator=",", kind=None):
        """As SQLite's .import does: every column is text, and a blank is the empty string."""
        names, *rows = csv.reader(io.StringIO(content), delimiter=separator)
        self.load(dict.fromkeys(names, kind or self.text), rows)

    def load_typed(self, frame):
        kinds = {"i": "BIGINT", "f": self.double, "b": "BOOLEAN", "M": self.moment}
        rows = [[self._stored(cell) for cell in row] for row in frame.astype(object).values]
        self.load({name: kinds.get(column.dtype.kind, self.text) for name, column in frame.items()}, rows)

    def answers(self, model, **options):
        sql = model.to_sql(self.dialect, **options)
        return [answer for (answer,) in self.run(f"SELECT {sql} FROM cases ORDER BY place").fetchall()]

    def run(self, *statement):
        return self.connection.execute(*statement)

    def _stored(self, cell):
        return None if pd.isna(cell) else str(cell) if isinstance(cell, pd.Timestamp) else cell


class SQLite(Database):
    dialect = "sqlite"
    lenient_text = "TEXT COLLATE NOCASE"

    def __init__(self):
        self.connection = sqlite3.connect(":memory:")


class DuckDB(Database):
    dialect = "duckdb"
    lenient_text = "TEXT COLLATE NOCASE.NOACCENT"

    def __init__(self):
        import duckdb

        self.connection = duckdb.connect(config={"threads": 1, "autoinstall_known_extensions": False})
        self.run("SET TimeZone = 'Asia/Seoul'")


class PostgreSQL(Database):
    dialect = "postgres"
    port_variable = "LIKEWISE_TEST_POSTGRES_PORT"
    placeholder = "%s"
    lenient_text = "TEXT COLLATE pg_temp.lenient"

    def __init__(self):
        import psycopg

        self.connection = psycopg.connect(
            host="127.0.0.1",
            port=int(os.environ[self.port_variable]),
            user="postgres",
            autocommit=True,
            cursor_factory=psycopg.ClientCursor,
        )
        self.run("SET TimeZone = 'Asia/Seoul'; SET DateStyle = 'German'")
        self.run("CREATE COLLATION pg_temp.lenient (provider = icu, locale = 'und-u-ks-level1', deterministic = false)")


class MariaDB(Database):
    dialect = "mysql"
    port_variable = "LIKEWISE_TEST_MARIADB_PORT"
    quote = "`"
    placeholder = "%s"
    text = "TEXT CHARACTER SET utf8mb4"
    lenient_text = "TEXT COLLATE utf8mb4_unicode_ci"
    moment = "DATETIME(6)"

    def __init__(self):
        import pymysql

        self.connection = pymysql.connect(
            host="127.0.0.1",
            port=int(os.environ[self.port_variable]),
            user="root",
            autocommit=True,
            collation="utf8mb4_unicode_ci",
        )
        self.run("CREATE DATABASE IF NOT EXISTS likewise")
        self.run("USE likewise")

    def run(self, *statement):
        cursor = self.connection.cursor()
        cursor.execute(*statement)
        return cursor
