import tracemalloc

import numpy as np
import pytest

from engine.columns import LONGEST_CELL, TextColumn
from likewise import InputError, Neighbors
from tests.conftest import frame


def distances(stored, new):
    model = Neighbors(len(stored), kinds={"t": "text"}).fit(frame(t=stored))
    return model.search({"t": new}).sort_values("case")["distance"].tolist()


@pytest.mark.parametrize(
    ("stored", "new"),
    [
        (["G2", "G1", "7"], "G2"),
        ([7, "G1", 77], "7"),
        (["+", "-"], "+"),
        (["-", "?", "+"], "-"),
        (["Página", "Pagoda"], "pagina"),
        (["ＳＴＲＡßＥ", "strase"], "strasse"),
        (["PS-LX350, black", "PS LX300 black"], "pslx350 black"),
        (["كِتَاب", "كاتب"], "كتاب"),
        (["😀", "😡"], "😀"),
    ],
)
def test_the_same_words_are_at_no_distance(stored, new):
    same, *others = distances(stored, new)
    assert same == 0
    assert min(others) > 0


@pytest.mark.parametrize(
    ("one", "other"),
    [("がき", "かき"), ("किताब", "कताब"), ("мой", "мои"), ("ไม้", "ไม่"), ("1.5 l", "15 l"), ("C#", "C"), ("C++", "C")],
)
def test_marks_that_make_another_letter_or_number_are_kept(one, other):
    assert distances([one], other)[0] > 0


@pytest.mark.parametrize(
    ("stored", "new"),
    [
        (["东京都港区", "大阪市北区"], "港区"),
        (["东京都港区芝公园", "大阪市北区梅田"], "港"),
        (["카드를잃어버렸어요", "송금이늦어요"], "카드 분실"),
        (["ลืมรหัสผ่านของฉัน", "บัตรของฉันหาย"], "รหัส"),
        (["TV 40 inch black", "TV 60 inch"], "TV 40 inch"),
    ],
)
def test_a_part_finds_the_text_that_holds_it(stored, new):
    first, second = distances(stored, new)
    assert 0 < first < second


def test_unseen_words_count_in_a_new_texts_length():
    assert 0 < distances(["red chair"], "red chair zzqq")[0] < distances(["red chair"], "red chair zzqq xxww")[0] < 1


def test_a_text_with_nothing_in_common_is_flagged():
    model = Neighbors(1, kinds={"t": "text"}).fit(frame(t=["red chair", "oak table"]))
    flags = model.answers(frame(t=["zzqq", "red zzqq", " "]))["flags"].tolist()
    assert flags[:2] == ["No stored row shares anything with the new case's “t”.", ""]
    assert flags[2].startswith("Blank in the new case")


def test_a_cell_past_the_limit_is_refused_whether_stored_or_new():
    assert distances(["ab " * (LONGEST_CELL // 3), "cd"], "ab")[0] == 0
    for stored, new in ((["x" * (LONGEST_CELL + 1)], "x"), (["x"], "x" * (LONGEST_CELL + 1))):
        with pytest.raises(InputError, match="100,001 characters in row 0, and the limit for a cell is 100,000"):
            distances(stored, new)


def test_memory_follows_the_length_of_the_text_and_not_its_vocabulary():
    points = np.random.default_rng(0).integers(0x4E00, 0x9FFF, (4000, 10))
    texts = ["".join(map(chr, row)) for row in points]  # About 90,000 different grams.
    distances(texts[:2], texts[0])
    tracemalloc.start()
    distances(texts, texts[0])
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 500 * points.size


@pytest.mark.parametrize(
    ("text", "other", "shared"),
    [
        ("My CARD, my café!", "cafe card", ["CARD", "café"]),
        ("东京都港区", "港区", ["港区"]),
        ("मेरी किताब खो गई", "किताब", ["किताब"]),
        ("cards", "card", []),
        ("요금을 환불해 주세요", "환불을 부탁드립니다", ["환불"]),
    ],
)
def test_shared_words_are_marked_in_the_text_as_written(text, other, shared):
    column, _ = TextColumn.from_cells(frame(t=[text])["t"])
    pieces = column.marked(text, other)
    assert "".join(piece for piece, _ in pieces) == text
    assert [piece for piece, mark in pieces if mark] == shared


def test_bank_queries_are_routed_and_products_found(reference):
    train, test = reference("text/banking_train.csv"), reference("text/banking_test.csv")
    model = Neighbors(kinds={"text": "text"}).fit(train[["text"]], train["category"])
    assert np.mean(model.predict(test) == test["category"]) >= 0.83
    abt, buy = reference("text/abt.csv"), reference("text/buy.csv")
    nearest = Neighbors(1, kinds={"title": "text"}).fit(buy[["title"]]).search(abt)["case"]
    assert np.mean(buy["unique_id"][nearest].to_numpy() == abt["unique_id"]) >= 0.91
