import numpy as np
import pandas as pd
import pytest

from engine.columns import Declared, encode
from engine.kmeans import group_rules, profile
from engine.kmeans.scores import adjusted_rand
from likewise import InputError, KMeans
from likewise.analysis.suggested_names import suggested_names
from tests.conftest import frame

TEXT = {"note": "text"}
TOPICS = {
    "English": (["refund", "password", "parcel"], ["please", "help", "my", "the", "is", "today", "very", "a"], " "),
    "Chinese": (["退款", "密码", "包裹"], list("请帮我的是今天又很快"), ""),
}


def notes(topics, filler, gap, rows=90):
    random = np.random.default_rng(0)
    truth = np.repeat([0, 1, 2], [rows // 2, rows // 3, rows // 6])
    cells = [gap.join(random.permutation([topics[topic], *random.choice(filler, 3)])) for topic in truth]
    return frame(note=cells), truth


def names(model, column):
    described = profile(model.prepared.table, model.labels_, model.k)
    return [traits[0].value for traits in described.traits([column], by_lift=False)]


@pytest.mark.parametrize("language", TOPICS)
def test_texts_are_grouped_by_subject_and_named_by_their_words(language):
    topics, filler, gap = TOPICS[language]
    table, truth = notes(topics, filler, gap)
    model = KMeans(3, kinds=TEXT).fit(table)
    assert (model.labels_ == truth).mean() > 0.95
    assert [words[0] for words in names(model, "note")] == topics
    assert all(topic in centre for topic, centre in zip(topics, model.centers_["note"], strict=True))
    assert list(model.predict(frame(note=[f"zzz {topic}" for topic in topics]))) == [0, 1, 2]
    assert list(model.predict(table)) == list(model.labels_)
    assert list(KMeans(3, kinds=TEXT).fit(table[::-1]).labels_) == list(model.labels_[::-1])
    assert group_rules(model.prepared.table, model.labels_, 3)["recall"].min() > 0.9


def test_rows_with_no_text_form_no_group_and_move_no_centre():
    table, truth = notes(*TOPICS["English"])
    with_blanks = table.reindex(range(-200, len(table)))
    plain, padded = (KMeans(3, kinds=TEXT).fit(each) for each in (table, with_blanks))
    assert list(padded.labels_[200:]) == list(plain.labels_)
    assert list(padded.labels_) == list(padded.predict(with_blanks))
    assert padded.inertia_ == pytest.approx(plain.inertia_)
    assert padded.silhouettes().to_dict() == pytest.approx(plain.silhouettes().to_dict())
    assert list(padded.steps(np.arange(200, 290))[-1].labels) == list(plain.labels_)
    labelled = KMeans(3, init="labels", kinds=TEXT).fit(with_blanks, [None] * 200 + list(truth))
    assert list(labelled.labels_[200:]) == list(truth)


def test_subjects_are_real_groups_and_words_drawn_by_chance_are_not():
    table, _ = notes(*TOPICS["English"], rows=300)
    assert KMeans(3, kinds=TEXT).fit(table).beats_noise()
    random = np.random.default_rng(0)
    words = ["".join(random.choice(list("abcdefghijklmnop"), 6)) for _ in range(300)]
    odds = 1 / np.arange(1, 301)
    noise = frame(note=[" ".join(random.choice(words, 8, p=odds / odds.sum())) for _ in range(300)])
    assert not KMeans(3, kinds=TEXT).fit(noise).sweep(5).has_groups


def test_bank_queries_fall_into_their_intents(shared):
    queries = pd.read_csv(shared / "reference/text/banking_test.csv")
    intents = ["exchange_rate", "change_pin", "request_refund", "top_up_failed", "verify_my_identity"]
    queries = queries[queries["category"].isin(intents)]
    model = KMeans(5, kinds={"text": "text"}).fit(queries[["text"]])
    assert adjusted_rand(model.labels_, pd.factorize(queries["category"])[0]) > 0.85
    assert {"pin", "refund", "top", "identity", "exchange"} <= {
        word for words in names(model, "text") for word in words
    }


@pytest.mark.parametrize(
    ("texts", "words"),
    [
        (
            ["アカウントがロックされています", "私のアカウントを見てください", "返金をお願いします", "返金がまだです"],
            ["アカウント", "返金"],
        ),
        (["로그인이 안 됩니다", "로그인을 못 합니다", "환불 부탁드립니다", "환불이 늦습니다"], ["로그인", "환불"]),
        (["ŞİFREMİ UNUTTUM", "şifremi bilmiyorum", "iade istiyorum", "İade nerede"], ["şifremi", "iade"]),
    ],
)
def test_names_are_whole_words_in_other_scripts(texts, words):
    described = profile(encode(frame(note=texts * 3), Declared.of(TEXT, None)), np.tile([0, 0, 1, 1], 3), 2)
    assert [traits[0].value[0] for traits in described.traits(["note"], by_lift=False)] == words


def test_a_group_that_few_words_cover_is_called_mixed():
    table = frame(note=["refund"] * 10 + ["parcel", "parcel", *(f"thing{number}" for number in range(8))])
    described = profile(encode(table, Declared.of(TEXT, None)), np.repeat([0, 1], 10), 2)
    assert suggested_names(described.traits(["note"], by_lift=False), {}) == ["refund", "mixed, some parcel"]


def test_tags_lie_as_their_unit_vectors_do():
    table = frame(tags=["a|b", "a|b", "a", "c", "c|d", None])
    model = KMeans(2, kinds={"tags": "tags"}).fit(table[:5])
    points = model.prepared.points.dense
    assert ((points[0] - points[[1, 2, 3]]) ** 2).sum(axis=1) == pytest.approx([0, 1 - 0.5**0.5, 1])
    assert list(model.labels_) == [0, 0, 0, 1, 1]
    assert names(model, "tags") == [("a", "b"), ("c",)]
    assert list(model.blank_rows(table)) == [False] * 5 + [True]


def test_tags_that_go_together_are_real_groups_and_independent_ones_are_not():
    random = np.random.default_rng(0)
    tags = np.array([f"tag {number}" for number in range(18)])
    tastes = frame(tags=["|".join(random.choice(tags[row % 3 :: 3], 3)) for row in range(300)])
    noise = frame(tags=["|".join(random.choice(tags, 3)) for _ in range(300)])
    assert [KMeans(3, kinds={"tags": "tags"}).fit(each).beats_noise() for each in (tastes, noise)] == [True, False]


def test_a_group_of_places_can_span_the_date_line():
    table = frame(lat=[0, 0, 0, 0, 30, 30], lon=[179, -179, 178, -178, 170, 171])
    model = KMeans(2, scale="none", places={"at": ("lat", "lon")}).fit(table)
    assert list(model.labels_) == [0, 0, 0, 0, 1, 1]
    assert model.centers_.abs().to_numpy() == pytest.approx(np.array([[0, 180], [30, 170.5]]), abs=0.01)
    assert model.distances({"lat": 0, "lon": 179})[0].item() == pytest.approx(111.2, abs=0.1)
    assert names(model, "at") == ["south", "north"]
    again = KMeans(2, init=model.centers_, places={"at": ("lat", "lon")}).fit(table)
    assert list(again.labels_) == list(model.labels_)


def test_towns_are_real_groups_and_the_parts_of_one_are_not():
    scatter = np.random.default_rng(0).normal(0, 0.05, (300, 2))
    towns = scatter + np.tile([[50, 8], [51, 8], [50, 9.5]], (100, 1))
    assert KMeans(3, places={"at": (0, 1)}).fit(towns).beats_noise()
    assert not KMeans(3, places={"at": (0, 1)}).fit(scatter).beats_noise()


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_blank_constant_and_wordless_columns_sit_beside_numbers(metric):
    table = frame(x=[1, 1, 2, -9, -9, -8], same="hi", empty=None, marks=["?", "!", None] * 2, lat=5, lon=5)
    kinds = {"same": "text", "empty": "tags", "marks": "text"}
    model = KMeans(2, metric, kinds=kinds, places={"at": ("lat", "lon")}).fit(table)
    assert len(set(model.labels_[:3])) == len(set(model.labels_[3:])) == 1
    assert np.isfinite(model.sweep(3).scores.to_numpy()).all()
    assert profile(model.prepared.table, model.labels_, 2).traits(list(kinds), by_lift=False) == [[], []]
    with pytest.raises(InputError, match="only 1 distinct row"):
        KMeans(2, kinds={"same": "text"}).fit(table[["same"]])
