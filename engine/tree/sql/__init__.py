"""A tree as one SQL expression."""

DIALECTS = {
    "sqlite": "SQLite",
    "postgres": "PostgreSQL",
    "mysql": "MySQL or MariaDB",
    "duckdb": "DuckDB",
    "sqlserver": "SQL Server",
}
