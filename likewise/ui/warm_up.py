"""Compiling every method's kernels in the background, so that the next page does not wait for them."""

import threading
from contextlib import AbstractContextManager, nullcontext

import streamlit as st

from likewise import DecisionTree, KMeans, Neighbors, read_table
from likewise.locations import ROOT

_finished = threading.Event()


def notice() -> AbstractContextManager[object]:
    """A spinner, for as long as an answer may have to wait for the compiler."""
    return nullcontext() if _finished.is_set() else st.spinner("Getting ready; only the first visit waits for this…")


@st.cache_resource(show_spinner=False)
def start_once() -> None:
    threading.Thread(target=_compile, name="warm-up", daemon=True).start()


def _compile() -> None:
    table = read_table(ROOT / "data" / "penguins.csv").frame
    features = table[["island", "bill_length_mm"]]
    species = table["species"]
    mass = table["body_mass_g"]
    for target in (mass, species):
        Neighbors().fit(features, target).explain(features[:1])
    KMeans().fit(features).silhouettes()
    DecisionTree(prune=True).fit(features, species).predict(features)
    # Last, because only an upload needs it, and the examples should not wait.
    for target in (mass, species):
        Neighbors.tuned(features, target).explain(features[:1])
    _finished.set()
