"""Users' text stays text: one helper for each place that would read it as markup."""

import html
import re

# Streamlit makes links, emoji and arrows of these even when they are escaped, but not in a code span.
_REWRITTEN = re.compile(r"://|www\.|\w@\w|:[\w+/-]+:|--|->|<-|[<>~]=", re.IGNORECASE)
# No more is escaped than has to be, because a screen reader is given a label with its backslashes.
_SYNTAX = re.compile(r"[\\`*~\[\]<>$|#]|&(?=#?\w+;)|:(?=\w)|(?<![^\W_])_|_(?![^\W_])")
_LIST_MARK = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+=]))(.)")


def markdown(text: object) -> str:
    """For labels, captions, alerts, headers and help."""
    return _LIST_MARK.sub(r"\1\\\2", " ".join(map(_literal_word, str(text).split())))


def chart_text(text: object) -> str:
    """For Plotly, which reads HTML tags and entities."""
    return html.escape(str(text), quote=False)


def file_stem(name: str) -> str:
    return re.sub(r"[^\w-]+", "_", re.sub(r"\.\w{2,8}$", "", name)).strip("_") or "table"


def _literal_word(word: str) -> str:
    if not _REWRITTEN.search(word):
        return _SYNTAX.sub(r"\\\g<0>", word)
    fence = "`" * (1 + max(map(len, re.findall(r"`+", word)), default=0))
    return f"{fence} {word} {fence}"
