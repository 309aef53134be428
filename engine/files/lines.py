"""What a text file's bytes show of its size, so that one past a limit is refused before it is decoded and parsed."""

import numpy as np

from engine.compute import chunks

ROOM_FOR_TITLES = 100  # Lines, by which a file may pass the limit on rows until it is known which of them are rows.

_BLOCK = 1 << 20
_END = 1 << 19  # Bytes. More than the reader looks at to find the separator and the header.
_LEAST_WITH_ENDS = 8 * _END  # A smaller file costs little to read whole.
# Whether each byte can be part of a cell's value.
_IS_CONTENT = np.array([byte not in b',;|\t \r\n"' for byte in range(256)])


def count_lines(raw: bytes) -> int:
    text = np.frombuffer(raw, np.uint8)
    return sum(int(np.count_nonzero(text[part] == ord("\n"))) for part in chunks(len(raw), _BLOCK)) or raw.count(b"\r")


def ends_of(raw: bytes) -> bytes | None:
    """A large file's first and last lines. None for a small one, and for UTF-16, which cannot be cut by its bytes."""
    if len(raw) < _LEAST_WITH_ENDS or b"\0" in raw[:_END]:
        return None
    opening_stop = raw.find(b"\n", _END, 2 * _END) + 1
    closing_start = raw.rfind(b"\n", -2 * _END, -_END) + 1
    return raw[:opening_stop] + raw[closing_start:] if opening_stop and closing_start else None


def has_a_row_a_line(raw: bytes) -> bool:
    """Whether no line between the file's ends is empty, or stops inside quotation marks."""
    start = raw.find(b"\n", _END) + 1
    last_stop = raw.rfind(b"\n", 0, -_END) + 1
    while start < last_stop:
        stop = raw.find(b"\n", min(start + _BLOCK, last_stop - 1)) + 1
        block = np.frombuffer(raw, np.uint8)[start:stop]
        breaks = np.flatnonzero(block == ord("\n"))
        quotes = np.flatnonzero(block == ord('"'))
        is_open = np.searchsorted(quotes, breaks) % 2 == 1
        has_content = np.logical_or.reduceat(_IS_CONTENT[block], np.append(0, breaks[:-1] + 1))
        if is_open.any() or not has_content.all():
            return False
        start = stop
    return True
