"""Free text as it is compared: without case or accents, and cut into words."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache

# Scripts in which a character is a syllable or a whole word, so that one or two of them already mean something.
IDEOGRAPHS = "\u3005\u3041-\u3096\u30a1-\u30fa\u30fc\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f\U00020000-\U000323af"
HANGUL = "\uac00-\ud7a3"
# Thai, Lao, Burmese and Khmer, which are spelt out, but with no spaces between words.
UNSPACED_LETTERS = "\u0e01-\u0e4e\u0e81-\u0ecd\u1000-\u103f\u1780-\u17d3"

# Accents on Latin and Greek letters, the optional vowels of Hebrew and Arabic, and characters that are not seen.
# Any other mark makes another letter, as in й, が or कि.
_IGNORED = re.compile(
    "(?<=[a-zæøα-ω])[\u0300-\u036f]+"
    "|[\u0591-\u05bd\u05bf\u05c1\u05c2\u0640\u064b-\u0652\u0670\u00ad\u200c-\u200f\ufe0e\ufe0f\ufeff\ud800-\udfff]"
)
_STROKED = str.maketrans("øłđħı’", "oldhi'")
_LAST_MARK = 0x1E94A


def folded(text: str) -> str:
    """`Página` and `ＰＡＧＩＮＡ` both become `pagina`."""
    if text.isascii():
        return text.lower()
    decomposed = unicodedata.normalize("NFKD", text).casefold()
    return unicodedata.normalize("NFC", _IGNORED.sub("", decomposed).translate(_STROKED))


def words_in(text: str) -> list[str]:
    """The folded words, in order. Where a script has no spaces, every short run of characters stands for one."""
    if text.isascii():
        return re.findall("[a-z0-9]+", text.lower())
    plain = folded(text)
    return [plain[start:end] for start, end in word_spans(plain)]


def word_spans(text: str) -> Iterator[tuple[int, int]]:
    """Where each word starts and ends. In a script without spaces they overlap."""
    for run in _runs().finditer(text):
        start, end = run.span()
        width = min({"ideographs": 2, "unspaced": 3}.get(run.lastgroup or "", end), end - start)
        for first in range(start, end - width + 1):
            yield first, first + width


@cache
def _runs() -> re.Pattern[str]:
    # Python's \w leaves out marks, which are part of a word in Hindi and many other languages.
    marks = "".join(chr(point) for point in range(_LAST_MARK + 1) if unicodedata.category(chr(point))[0] == "M")
    letter = rf"[^\W_{IDEOGRAPHS}{UNSPACED_LETTERS}]"
    return re.compile(
        rf"(?P<ideographs>[{IDEOGRAPHS}]+)|(?P<unspaced>[{UNSPACED_LETTERS}]+)|{letter}(?:{letter}|[{marks}])*"
    )
