"""How column names are compared, and taken apart into words."""

import re
import unicodedata


def name_key(name: object) -> str:
    """What stays of a column name when case, spacing, underscores and Unicode form are set aside."""
    return re.sub(r"[\s_]+", "", unicodedata.normalize("NFKC", str(name))).casefold()


def name_words(name: object) -> list[str]:
    """The lower-case words of a name such as `PassengerId` or `bill_length_mm`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", str(name)))
    return re.findall(r"[^\W_]+", spaced.casefold())
