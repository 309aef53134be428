"""How each database writes names and values, and turns a column of any type into text, numbers and moments.

Arguments called `text` or `column` are SQL expressions.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import groupby
from typing import ClassVar

from engine.words import exact

PLAIN_NUMBER = "^[-+]?(?:[0-9]+[.]?[0-9]*|[.][0-9]+)(?:[eE][-+]?[0-9]{1,3})?$"
_DAY = "[0-9]{4}-[0-9]{2}-[0-9]{2}"
_TIME = "[ T][0-9]{2}:[0-9:.]+"
_ISO_MOMENT = f"{_DAY}(?:{_TIME} ?(?:Z|[-+][0-9:]+)?)?$"
_MOST_EXACT_DIGITS = 15


class Dialect(ABC):
    label: ClassVar[str]
    quotes: ClassVar[tuple[str, str]] = ('"', '"')  # Before and after a name.
    most_nested: ClassVar[int] = 30  # Of the tree's own CASEs; those that read a column come on top.
    lowers_only_ascii: ClassVar[bool] = False
    has_booleans: ClassVar[bool] = False  # Otherwise they are stored as 1 and 0.
    text_rounds_numbers: ClassVar[bool] = False  # A stored number must not be read by way of text.
    microseconds_a_tick: ClassVar[int] = 1

    # Names and values

    def name(self, name: str) -> str:
        opening, closing = self.quotes
        return opening + name.replace(closing, closing * 2) + closing

    def identity(self, name: str) -> str | bytes:
        """Equal for two names that the database takes for one."""
        return name.lower()

    def literal(self, value: str) -> str:
        """Invisible characters go by their numbers, so that no editor or client changes them."""
        runs = [(visible, "".join(run)) for visible, run in groupby(value, _is_visible)] or [(True, "")]
        return self.joined([self._string(run) if visible else self._characters(run) for visible, run in runs])

    def literals(self, values: Sequence[str]) -> list[str]:
        """Literals that can be the results of one CASE."""
        return [self.literal(value) for value in values]

    def truth(self, value: bool) -> str:
        return str(int(value)) if not self.has_booleans else str(value).upper()

    def double(self, value: float) -> str:
        """With an exponent, a number is a float and not a decimal."""
        written = repr(float(value))
        return written if "e" in written else f"{written}e0"

    def threshold(self, value: float) -> str:
        """As the rules print it, unless a decimal of so many digits might be rounded to another float."""
        written = exact(value)
        return written if len(written) <= _MOST_EXACT_DIGITS else self.double(value)

    @abstractmethod
    def moment_literal(self, iso: str) -> str:
        """A moment in UTC, given to the microsecond, to compare with what `moment` gives."""

    # Text

    @abstractmethod
    def text(self, column: str) -> str:
        """A column of any type as text that compares letter for letter, whatever its collation."""

    def number_text(self, column: str) -> str:
        """The same, with every digit of a float."""
        return self.text(column)

    def moment_text(self, column: str) -> str:
        """The same, with dates in ISO 8601 whatever the connection's settings."""
        return self.text(column)

    def long_text(self, column: str) -> str:
        """The same, however long it is."""
        return self.text(column)

    @abstractmethod
    def is_text(self, column: str) -> str: ...

    def trimmed(self, text: str, characters: str) -> str:
        return f"TRIM({text}, {self.literal(characters)})"

    def replaced(self, text: str, replacements: Sequence[tuple[str, str]]) -> str:
        for old, new in replacements:
            text = f"REPLACE({text}, {self.literal(old)}, {self.literal(new)})"
        return text

    def joined(self, texts: Sequence[str]) -> str:
        return texts[0] if len(texts) == 1 else f"({' || '.join(texts)})"

    def substring(self, text: str, part: slice) -> str:
        return f"SUBSTR({text}, {part.start + 1}, {part.stop - part.start})"

    @abstractmethod
    def fits(self, text: str, shape: Sequence[str]) -> str:
        """Whether each character in turn is the one given, or lies in the range given, such as `0-9`."""

    @abstractmethod
    def holds(self, text: str, shape: Sequence[str]) -> str:
        """Whether any part of the text fits."""

    # Reading text. Each gives NULL for text that is anything else.

    @abstractmethod
    def number(self, text: str) -> str: ...

    @abstractmethod
    def moment(self, text: str) -> str:
        """From ISO 8601. A moment with no offset is taken to be in UTC."""

    def _string(self, value: str) -> str:
        return "'" + value.replace("'", "''") + "'"

    def _characters(self, value: str) -> str:
        return self.joined([f"CHR({ord(character)})" for character in value])


class SQLite(Dialect):
    label = "SQLite"
    quotes = ("`", "`")  # In double quotes, a name that the table lacks would silently be a string.
    most_nested = 5  # Before version 3.46 its parser holds only a hundred symbols.
    lowers_only_ascii = True
    text_rounds_numbers = True
    microseconds_a_tick = 1000

    def identity(self, name: str) -> bytes:
        return name.encode().lower()

    def double(self, value: float) -> str:
        return repr(float(value))

    def moment_literal(self, iso: str) -> str:
        return f"'{iso[:-3]}'"

    def text(self, column: str) -> str:
        # Any text function converts its argument, and leaves the collation behind.
        return column

    def is_text(self, column: str) -> str:
        return f"TYPEOF({column}) = 'text'"

    def fits(self, text: str, shape: Sequence[str]) -> str:
        return f"{text} GLOB {self.literal(_wildcards(shape, special='*?['))}"

    def holds(self, text: str, shape: Sequence[str]) -> str:
        return f"{text} GLOB {self.literal('*' + _wildcards(shape, special='*?[') + '*')}"

    def number(self, text: str) -> str:
        # A cast reads the start of any text, but a comparison converts only a whole number.
        return f"CASE WHEN {text} = CAST({text} AS NUMERIC) THEN {text} + 0 END"

    def moment(self, text: str) -> str:
        return f"STRFTIME('%Y-%m-%d %H:%M:%f', {text})"

    def _characters(self, value: str) -> str:
        return f"CHAR({', '.join(str(ord(character)) for character in value)})"


class PostgreSQL(Dialect):
    label = "PostgreSQL"
    lowers_only_ascii = True  # Under the C collation, the one that every server has.
    has_booleans = True

    def identity(self, name: str) -> bytes:
        return name.encode()[:63]

    def literal(self, value: str) -> str:
        if "\\" not in value and all(map(_is_visible, value)):
            return self._string(value)
        escaped = (each if _is_visible(each) else f"\\u{ord(each):04x}" for each in value.replace("\\", "\\\\"))
        return "E" + self._string("".join(escaped))

    def double(self, value: float) -> str:
        return f"{float(value)!r}::FLOAT8"

    def moment_literal(self, iso: str) -> str:
        return f"'{iso}Z'"

    def text(self, column: str) -> str:
        return f'{column}::TEXT COLLATE "C"'

    def moment_text(self, column: str) -> str:
        return f"(TO_JSON({column}) #>> '{{}}') COLLATE \"C\""

    def is_text(self, column: str) -> str:
        return f"JSON_TYPEOF(TO_JSON({column})) = 'string'"

    def trimmed(self, text: str, characters: str) -> str:
        return f"BTRIM({text}, {self.literal(characters)})"

    def fits(self, text: str, shape: Sequence[str]) -> str:
        return f"{text} ~ {self.literal(f'^{_pattern(shape)}$')}"

    def holds(self, text: str, shape: Sequence[str]) -> str:
        return f"{text} ~ {self.literal(_pattern(shape))}"

    def number(self, text: str) -> str:
        return f"SUBSTRING({text}, '{PLAIN_NUMBER}')::FLOAT8"

    def moment(self, text: str) -> str:
        iso = f"SUBSTRING({text}, '^(?!0000){_ISO_MOMENT}')"
        return f"REGEXP_REPLACE({iso}, '(?<=^.{{10}}|^.{{11}}[0-9:.]+)$', 'Z')::TIMESTAMPTZ"


class MySQL(Dialect):
    label = "MySQL or MariaDB"
    quotes = ("`", "`")

    def literal(self, value: str) -> str:
        return self.literals([value])[0]

    def literals(self, values: Sequence[str]) -> list[str]:
        """Hexadecimal means the same under every setting. If one names its character set, all must."""
        plain = [value.isprintable() and "\\" not in value for value in values]
        prefix = "" if all(plain) and all(map(str.isascii, values)) else "_utf8mb4 "
        return [
            prefix + (self._string(value) if is_plain else f"X'{value.encode().hex()}'")
            for value, is_plain in zip(values, plain, strict=True)
        ]

    def moment_literal(self, iso: str) -> str:
        return f"TIMESTAMP '{iso}'"

    def text(self, column: str) -> str:
        return f"CONVERT({column} USING utf8mb4) COLLATE utf8mb4_bin"

    def is_text(self, column: str) -> str:
        return f"CHARSET({column}) <> 'binary'"

    def trimmed(self, text: str, characters: str) -> str:
        return f"REGEXP_REPLACE({text}, {self.literal(f'^[{characters}]+|[{characters}]+$')}, '')"

    def joined(self, texts: Sequence[str]) -> str:
        return _concatenated(texts)

    def fits(self, text: str, shape: Sequence[str]) -> str:
        return f"{text} REGEXP {self.literal(f'^{_pattern(shape)}$')}"

    def holds(self, text: str, shape: Sequence[str]) -> str:
        return f"{text} REGEXP {self.literal(_pattern(shape))}"

    def number(self, text: str) -> str:
        return f"(NULLIF(REGEXP_SUBSTR({text}, '{PLAIN_NUMBER}'), '') + 0e0)"

    def moment(self, text: str) -> str:
        # MariaDB drops an offset, and MySQL moves to the connection's zone, so it is taken off by hand.
        hours = "[0-9]{2}:[0-9]{2}"
        local = f"REGEXP_SUBSTR({text}, '^(?!0000){_DAY}(?:$|{_TIME}(?= ?(?:Z|[-+]{hours})?$))')"
        offset = f"COALESCE(NULLIF(REGEXP_SUBSTR({text}, '[-+]{hours}$'), ''), '0:0')"
        return f"(CAST(NULLIF({local}, '') AS DATETIME(6)) - INTERVAL {offset} HOUR_MINUTE)"


class DuckDB(Dialect):
    label = "DuckDB"
    has_booleans = True

    def identity(self, name: str) -> bytes:
        return name.encode().lower()

    def moment_literal(self, iso: str) -> str:
        return f"TIMESTAMPTZ '{iso}Z'"

    def text(self, column: str) -> str:
        return f'{column}::TEXT COLLATE "C"'

    def is_text(self, column: str) -> str:
        return f"TYPEOF({column}) SIMILAR TO '(VARCHAR|ENUM).*'"

    def fits(self, text: str, shape: Sequence[str]) -> str:
        return f"REGEXP_MATCHES({text}, {self.literal(f'^{_pattern(shape)}$')})"

    def holds(self, text: str, shape: Sequence[str]) -> str:
        return f"REGEXP_MATCHES({text}, {self.literal(_pattern(shape))})"

    def number(self, text: str) -> str:
        return f"TRY_CAST(REGEXP_EXTRACT({text}, '{PLAIN_NUMBER}') AS DOUBLE)"

    def moment(self, text: str) -> str:
        # A cast takes an offset only straight after the seconds.
        iso = f"REGEXP_EXTRACT({text}, '^{_ISO_MOMENT}')"
        timed = f"REGEXP_REPLACE({iso}, '^.{{10}}$', '\\0 00:00')"
        with_seconds = f"REGEXP_REPLACE({timed}, '^(.{{16}}) ?([-+Z]|$)', '\\1:00\\2')"
        zoned = f"REGEXP_REPLACE({with_seconds}, '^(.{{11}}[0-9:.]+) ?(Z?$|([-+]))', '\\1\\3')"
        return f"TRY_CAST(REGEXP_REPLACE({zoned}, '^.{{11}}[0-9:.]+$', '\\0Z') AS TIMESTAMPTZ)"


class SQLServer(Dialect):
    label = "SQL Server"
    quotes = ("[", "]")
    most_nested = 5  # Of ten in all.

    def moment_literal(self, iso: str) -> str:
        return f"CAST('{iso} +00:00' AS DATETIMEOFFSET)"

    def text(self, column: str) -> str:
        return self._converted(column, style=121)  # Dates as yyyy-mm-dd hh:mi:ss.

    def number_text(self, column: str) -> str:
        return self._converted(column, style=3)  # Floats to 17 digits.

    def long_text(self, column: str) -> str:
        return self._converted(column, style=121, length="MAX")

    def is_text(self, column: str) -> str:
        # COALESCE gives '00' the column's type, and as a number it loses a zero.
        return f"CONCAT(COALESCE(NULLIF({column}, {column}), '00'), '') = '00'"

    def trimmed(self, text: str, characters: str) -> str:
        return f"TRIM({self.literal(characters)} FROM {text})"

    def joined(self, texts: Sequence[str]) -> str:
        return _concatenated(texts)

    def substring(self, text: str, part: slice) -> str:
        return f"SUBSTRING({text}, {part.start + 1}, {part.stop - part.start})"

    def fits(self, text: str, shape: Sequence[str]) -> str:
        return f"{text} LIKE {self.literal(_wildcards(shape, special='%_['))}"

    def holds(self, text: str, shape: Sequence[str]) -> str:
        return f"{text} LIKE {self.literal('%' + _wildcards(shape, special='%_[') + '%')}"

    def number(self, text: str) -> str:
        return f"TRY_CAST(NULLIF({text}, '') AS FLOAT)"

    def moment(self, text: str) -> str:
        return f"TRY_CAST(NULLIF({text}, '') AS DATETIMEOFFSET)"

    def _converted(self, column: str, style: int, length: str = "4000") -> str:
        return f"CONVERT(NVARCHAR({length}), {column}, {style}) COLLATE Latin1_General_100_BIN2"

    def _string(self, value: str) -> str:
        return "N" + super()._string(value)

    def _characters(self, value: str) -> str:
        return self.joined([f"NCHAR({ord(character)})" for character in value])


BY_IDENTIFIER: dict[str, Dialect] = {
    "sqlite": SQLite(),
    "postgres": PostgreSQL(),
    "mysql": MySQL(),
    "duckdb": DuckDB(),
    "sqlserver": SQLServer(),
}
DIALECTS = {identifier: dialect.label for identifier, dialect in BY_IDENTIFIER.items()}


def _is_visible(character: str) -> bool:
    # Past U+FFFF, what Python cannot print is only newer than it, and not every database has a number for it.
    return character.isprintable() or character > "\uffff"


def _concatenated(texts: Sequence[str]) -> str:
    return texts[0] if len(texts) == 1 else f"CONCAT({', '.join(texts)})"


def _wildcards(shape: Sequence[str], special: str) -> str:
    return "".join(f"[{each}]" if len(each) > 1 or each in special else each for each in shape)


def _pattern(shape: Sequence[str]) -> str:
    escaped = (f"[{each}]" if len(each) > 1 else f"\\{each}" if each in "\\^$.|?*+()[]{}" else each for each in shape)
    return "".join(escaped)
