"""How much memory visitors may hold between them, and for how long."""

from dataclasses import dataclass

import psutil

from engine.files import MEGABYTE, Limits

# The environment variable by which the `likewise` command says that the server is one person's own.
PERSONAL_SERVER = "LIKEWISE_PERSONAL_SERVER"
_SHARED_LIFETIME = 30 * 60
# For each MB that one upload may be. At 15 MB, these leave room under 690 MB for the libraries and one calculation.
_WORK_PER_UPLOAD = 8
_TOTAL_PER_UPLOAD = 10
_LINKED_ROWS_PER_UPLOAD = 4000


@dataclass(frozen=True)
class Budget:
    work: float  # Bytes of tables, files and undo steps, which cannot be worked out again.
    total: float  # Bytes of those and of results.
    lifetime: float | None  # Idle seconds after which work is forgotten; None to keep it while there is room.
    is_tight: bool  # Whether there is room for only one large calculation at a time.
    linked_rows: int | None = None  # The most to search for duplicates or partners, which takes over 1 kB a row.

    @classmethod
    def of_server(cls, upload_mb: float, is_personal: bool) -> "Budget":
        """As with `Limits`, an upload size below the local one marks a server that is short of memory."""
        lifetime = None if is_personal else _SHARED_LIFETIME
        if upload_mb < Limits.file_mb:
            upload = upload_mb * MEGABYTE
            linked_rows = round(upload_mb * _LINKED_ROWS_PER_UPLOAD)
            return cls(_WORK_PER_UPLOAD * upload, _TOTAL_PER_UPLOAD * upload, lifetime, True, linked_rows)
        memory = psutil.virtual_memory().total
        return cls(memory / 3, memory / 2, lifetime, is_tight=False)
