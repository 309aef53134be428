"""Files of ordinary length are decoded with no option."""

import codecs

import numpy as np
import pytest

from engine.errors import InputError
from engine.files import ENCODINGS, read_cells
from tests.engine.files.layouts import seen, written

# An encoding, then a header and the words of its first and last columns.
SAMPLES = [
    ("cp949", "이름 금액 지역", "김민수 이서연 박지훈 똠방각하", "서울 부산 대구 인천"),
    ("cp932", "氏名 金額 地域", "佐藤 鈴木 髙橋 田中 伊藤", "東京 大阪 札幌 福岡"),
    ("cp932", "名義 金額 支店", "ｽｽﾞｷ ｲﾁﾛｳ ｻﾄｳ ﾀﾅｶ ﾔﾏﾀﾞ", "ﾎﾝﾃﾝ ｴｷﾏｴ ｼﾌﾞﾔ"),
    ("gb18030", "姓名 金额 城市", "王伟 李娜 张敏 刘洋", "北京 上海 广州 成都"),
    ("cp950", "姓名 金額 城市", "陳怡君 林志豪 黃淑芬", "臺北 高雄 新竹 花蓮"),
    ("cp1251", "Товар Цена Город", "хлеб молоко сахар чай", "Москва Казань Омск"),
    ("cp1251", "Товар Ціна Місто", "хліб цукор олія їжа", "Київ Львів Одеса"),
    ("cp1252", "Item Qty Price", "desk lamp chair", "£12 £7 £99"),
    ("cp1252", "Item Qty Price", "desk lamp chair", "12€ 7€ 99€"),
    ("cp1252", "Prénom Âge Ville", "Hélène François Zoé Noël", "Besançon Nîmes Paris"),
    ("cp1252", "Nombre Año Ciudad", "Muñoz José María", "Málaga León Madrid"),
    ("cp1253", "Όνομα Ποσό Πόλη", "Γιώργος Μαρία Νίκος", "Αθήνα Πάτρα Βόλος"),
    ("cp874", "ชื่อ จำนวน เมือง", "สมชาย มาลี วิชัย", "กรุงเทพ เชียงใหม่"),
]


def table_of(header, first, last, seed):
    random = np.random.default_rng(seed)
    rows = zip(
        random.choice(first.split(), 30), random.integers(999, size=30), random.choice(last.split(), 30), strict=True
    )
    return [header.split(), *([str(cell) for cell in row] for row in rows)]


@pytest.mark.parametrize(("encoding", "header", "first", "last"), SAMPLES)
def test_code_pages_and_unicode(encoding, header, first, last):
    for seed in range(3):
        table = table_of(header, first, last, seed)
        raw = written(table).decode().encode(encoding)
        assert seen(raw) == table
    assert ENCODINGS[encoding] in read_cells(raw).notes[0]
    text = raw.decode(encoding)
    for unicode in ("utf_8", "utf_16_le", "utf_16_be", "utf_32_le"):
        assert seen(f"\ufeff{text}".encode(unicode)) == table
    assert (seen(text), read_cells(text.encode()).notes) == (table, [])


@pytest.mark.parametrize("encoding", ["utf_8", "cp1252"])
def test_one_accent_at_the_end_of_a_long_file(encoding):
    raw = ("town,n\n" + "Lyon,1\n" * 100_000 + "Köln,2\n").encode(encoding)
    assert read_cells(raw).frame["town"].iloc[-1] == "Köln"


def test_utf_16_without_its_mark_asks_for_the_encoding():
    raw = "town,n\nLyon,1\n".encode("utf_16_le")
    with pytest.raises(InputError, match="choose one, such as UTF-16"):
        read_cells(raw)
    assert seen(raw, encoding="utf_16_le") == [["town", "n"], ["Lyon", "1"]]


def test_every_listed_encoding_is_a_codec():
    assert len({codecs.lookup(name).name for name in ENCODINGS}) == len(ENCODINGS)
