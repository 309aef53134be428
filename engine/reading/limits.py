"""How large a file may be. Each check runs before the memory that it guards is spent."""

from dataclasses import dataclass

from engine.errors import InputError

MEGABYTE = 1024 * 1024
BYTES_A_CELL = 8


@dataclass(frozen=True)
class Limits:
    file_mb: float = 200
    rows: int = 5_000_000
    columns: int = 1_000
    unpacked_mb: float = 1024

    @classmethod
    def for_uploads_of(cls, file_mb: float) -> "Limits":
        """The limits of a server that takes files of this size: rows and unpacked size keep in step."""
        share = file_mb / cls.file_mb
        return cls(file_mb, round(cls.rows * share), cls.columns, cls.unpacked_mb * share)

    def check_file(self, size: int) -> None:
        if size > self.file_mb * MEGABYTE:
            raise InputError(
                f"The file is larger than the limit of {self.file_mb:,.0f} MB; keep fewer rows or columns."
            )

    def check_unpacked(self, size: int) -> None:
        if size > self.unpacked_mb * MEGABYTE:
            raise InputError(
                f"The file unpacks to more than the limit of {self.unpacked_mb:,.0f} MB; keep fewer rows or columns."
            )

    def check_shape(self, rows: int, columns: int) -> None:
        if columns > self.columns:
            raise InputError(f"The file has {columns:,} columns and the limit is {self.columns:,}; keep fewer columns.")
        if rows > self.rows:
            raise InputError(f"The file has more than the limit of {self.rows:,} rows; keep fewer rows.")
        self.check_unpacked(rows * columns * BYTES_A_CELL)
