"""How large a file may be. Each check runs before the memory that it guards is spent."""

from dataclasses import dataclass

from engine.errors import InputError

MEGABYTE = 1024 * 1024


@dataclass(frozen=True)
class Limits:
    file_mb: float = 200
    rows: int = 5_000_000
    columns: int = 1_000
    unpacked_mb: float = 1024
    cells: int = 125_000_000

    @classmethod
    def for_uploads_of(cls, file_mb: float) -> "Limits":
        """The limits of a server that takes files of this size.

        One set below the local limit is short of memory, and the rest are in proportion to what was
        measured to fit in 690 MB at 15 MB a file.
        """
        if file_mb >= cls.file_mb:
            return cls(file_mb)
        return cls(file_mb, round(10_000 * file_mb), cls.columns, 5 * file_mb, round(100_000 * file_mb))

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
        if rows * columns > self.cells:
            raise InputError(f"The file has more than the limit of {self.cells:,} cells; keep fewer rows or columns.")
