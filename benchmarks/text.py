"""Text, tags and places: accuracy, speed and memory, beside scikit-learn's TF-IDF with sparse_dot_topn.

python -m benchmarks.text [accuracy] [speed] [numbers] [large] [browser]

With no argument it runs all but `browser`, which times the large table's page in Chromium.
"""

import sys
import time
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import LinearSVC
from sparse_dot_topn import sp_matmul_topn

from likewise import DecisionTree, Neighbors

TEXTS = Path(__file__).resolve().parents[2] / "shared" / "reference" / "text"
AS_TEXT = {"text": "text"}
LARGE = 100_000


def read(name: str) -> pd.DataFrame:
    return pd.read_csv(TEXTS / f"{name}.csv")


def peer_vectors(stored: pd.Series, new: pd.Series, dtype=np.float64):
    vectorizer = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 3), dtype=dtype)
    return vectorizer.fit_transform(stored), vectorizer.transform(new)


def timed(work, repeats: int = 5) -> tuple[float, float]:
    """The median seconds on the clock and of processor time, after a first run that compiles."""
    work()
    seconds = []
    for _ in range(repeats):
        clock = time.perf_counter()
        processor = time.process_time()
        work()
        seconds.append((time.perf_counter() - clock, time.process_time() - processor))
    return tuple(np.median(seconds, axis=0))


def accuracy() -> None:
    train, test = read("banking_train"), read("banking_test")
    stored, new = peer_vectors(train["text"], test["text"])
    plain = Neighbors(kinds=AS_TEXT).fit(train[["text"]], train["category"])
    start = time.perf_counter()
    learned = plain.learn()
    seconds = time.perf_counter() - start
    print("| Task | Likewise | Peer |\n|---|---|---|")
    for title, ours, peer in (
        ("BANKING77, plain", plain, KNeighborsClassifier(5, metric="cosine")),
        (f"BANKING77, learned in {seconds:.0f} s", learned, LinearSVC()),
    ):
        right = np.mean(ours.predict(test) == test["category"])
        theirs = peer.fit(stored, train["category"]).score(new, test["category"])
        print(f"| {title} | {right:.1%} | {theirs:.1%}, {type(peer).__name__} |", flush=True)
    tree = DecisionTree(prune=True, kinds=AS_TEXT).fit(train[["text"]], train["category"])
    print(
        f"| BANKING77, a pruned tree of depth {tree.depth_} | {tree.score(test, test['category']):.1%} | |", flush=True
    )
    for asked, among in (("abt", "buy"), ("buy", "abt")):
        queries, products = read(asked), read(among)
        nearest = Neighbors(1, kinds={"title": "text"}).fit(products[["title"]]).search(queries)["case"]
        stored, new = peer_vectors(products["title"], queries["title"])
        ours, theirs = (
            np.mean(products["unique_id"].to_numpy()[found] == queries["unique_id"])
            for found in (nearest, (new @ stored.T).toarray().argmax(axis=1))
        )
        print(f"| Abt-Buy, {asked} titles among {among}'s | {ours:.1%} | {theirs:.1%} |", flush=True)


def speed() -> None:
    stored, new = read("banking_train")[["text"]][:10_000], read("banking_test")[["text"]][:3000]

    def peer() -> None:
        vectors, queries = peer_vectors(stored["text"], new["text"], np.float32)
        sp_matmul_topn(queries, vectors.T, top_n=10, sort=True, n_threads=2)

    ours = timed(lambda: Neighbors(10, kinds=AS_TEXT).fit(stored).search(new))
    theirs = timed(peer)
    print("| Fit and top 10, 10,000 texts and 3,000 queries | Likewise | Peer | Times as fast |\n|---|---|---|---|")
    for title, own, other in zip(("seconds", "processor seconds"), ours, theirs, strict=True):
        print(f"| {title} | {own:.3f} | {other:.3f} | {other / own:.1f} |", flush=True)


def houses(rows: int, random: np.random.Generator) -> pd.DataFrame:
    """A price that follows the size, some dear districts, the amenities and a few words of the advertisement."""
    fixed = np.random.default_rng(0)
    words = ["".join(fixed.choice(list("abcdefghiklmnoprstuvw"), 6)) for _ in range(300)]
    said = random.integers(len(words), size=(rows, 12))
    has = random.random((rows, 12)) < 0.3
    place = random.uniform(0, 0.3, (rows, 2))
    centres = fixed.uniform(0, 0.3, (12, 2))
    dearness = np.exp(-((place[:, None] - centres) ** 2).sum(axis=2) / 0.03**2) @ fixed.normal(0.2, 0.3, 12)
    size = random.lognormal(4.5, 0.3, rows)
    by_words = np.where(said < 20, fixed.normal(0, 0.15, len(words))[said], 0).sum(axis=1)
    logs = dearness + has @ fixed.normal(0, 0.08, 12) + by_words + random.normal(0, 0.05, rows)
    columns = {
        "text": [" ".join(words[at] for at in row) for row in said],
        "amenities": ["|".join(f"a{at}" for at in np.flatnonzero(row)) or "none" for row in has],
        "lat": 60 + place[:, 0],
        "lon": 10 + 2 * place[:, 1],
        "size": size,
        "price": 3000 * size * np.exp(logs),
    }
    return pd.DataFrame(columns)


def numbers() -> None:
    random = np.random.default_rng(1)
    train, test = houses(3000, random), houses(1000, random)
    kinds = AS_TEXT | {"amenities": "tags"}
    print("| Synthetic houses, learned | Mean absolute error |\n|---|---|")
    for title, declared in (
        ("strings as categories, coordinates as numbers", {}),
        ("text and tags", {"kinds": kinds}),
        ("text, tags and a place", {"kinds": kinds, "places": {"at": ("lat", "lon")}}),
    ):
        model = Neighbors.tuned(train.drop(columns="price"), train["price"], **declared)
        print(f"| {title} | {np.abs(model.predict(test) - test['price']).mean():,.0f} |", flush=True)


def large_table() -> pd.DataFrame:
    """Each text is two bank queries, beside seven numbers and three categories."""
    random = np.random.default_rng(0)
    queries = read("banking_train")
    first, second = (queries.sample(LARGE, replace=True, random_state=seed, ignore_index=True) for seed in (0, 1))
    table = pd.DataFrame({"text": first["text"] + " " + second["text"]})
    table[[f"x{at}" for at in range(7)]] = random.normal(size=(LARGE, 7)).round(3)
    table[["c0", "c1", "c2"]] = random.choice(list("abcde"), (LARGE, 3))
    return table.assign(urgent=np.where(first["category"].str.contains("card"), "yes", "no"))


def large() -> None:
    table = large_table()
    X = table.drop(columns="urgent")
    case = X.iloc[0].to_dict() | {"text": "my new card has still not arrived, and I was charged for it twice"}

    def first_answer() -> Neighbors:
        model = Neighbors(kinds=AS_TEXT).fit(X, table["urgent"])
        model.explain(case)
        return model

    fitting, _ = timed(first_answer, repeats=1)
    tracemalloc.start()
    model = first_answer()
    held, peak = (size / 1e6 for size in tracemalloc.get_traced_memory())
    tracemalloc.stop()
    slider, _ = timed(lambda: model.with_settings(weights={"text": 3}).explain(case))
    print(f"{LARGE:,} texts of {X['text'].str.len().sum() / 1e6:.0f} million characters, and ten other columns:")
    print(f"fit and first answer {fitting:.2f} s; a slider or a new case {slider:.3f} s before painting;")
    print(f"{held:.0f} MB held, {peak:.0f} MB at the peak", flush=True)


def browser() -> None:
    from benchmarks import app
    from tests.browser.driver import chromium, serving

    with serving() as server, chromium() as chrome:
        visitor = app.arrived(chrome, server, large_table())
        visitor.page.set_default_timeout(600_000)
        visitor.go("Similar cases")
        field = visitor.page.get_by_role("textbox", name="text", exact=True)

        def ask(words: str) -> None:
            field.fill(words)
            field.press("Control+Enter")

        acts = [("a new case", lambda words=words: ask(words)) for words in read("banking_test")["text"][:5]]
        acts += [("a slider", lambda: visitor.slider("text").press("ArrowRight"))] * 5
        painted = pd.DataFrame([(title, app.timed(visitor, act)[0]) for title, act in acts], columns=["act", "seconds"])
        print(painted.groupby("act")["seconds"].agg(["median", "max"]).round(2))
        print(f"{app.peak_megabytes(server):.0f} MB at the server's peak")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (accuracy, speed, numbers, large, browser)}
    for name in sys.argv[1:] or list(parts)[:-1]:
        parts[name]()
        print()
