"""`likewise score` and `open_analysis` give what the page's download does."""

import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from engine.files import Limits, parts, to_csv
from likewise import InputError, open_analysis, read_table
from likewise.analysis import Upload, Workspace, open_upload, reopen, save
from likewise.analysis.scoring import METHODS, Scoring
from likewise.score_command import score
from tests.conftest import ROOT, example

RANDOM = np.random.default_rng(0)


def flats(rows):
    """As text. Nothing in these cells says which is the day, or what the point means."""
    area = RANDOM.integers(1100, 9000, rows)
    return pd.DataFrame(
        {
            "ref": [f"{at:05}" for at in range(rows)],
            "area": [f"{each / 1000:.3f}" for each in area],
            "sold": [f"{day:02}/{month:02}/2024" for day, month in RANDOM.integers(1, 13, (rows, 2))],
            "rate": [f"{each}%" for each in RANDOM.integers(2, 60, rows)],
            "town": RANDOM.choice(["York", "Hull", "=Leeds"], rows),
            "price": area * 20 + RANDOM.integers(9000, size=rows),
        }
    )


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    stored = flats(35)
    stored.loc[0, "sold"] = "25/01/2024"
    analysis = open_upload(Upload("flats.csv", stored.to_csv(index=False).encode()), Limits())
    analysis.set_target("price")
    workspace = Workspace()
    workspace.adopt(analysis, "opening it")
    for page in ("tree", "segments", "tree", "data"):
        workspace.show(page)
    path = tmp_path_factory.mktemp("saved") / "flats.likewise"
    path.write_bytes(save(analysis))
    return path


@pytest.fixture
def new(tmp_path):
    path = tmp_path / "new.csv"
    path.write_text("ref,area,sold,rate,town\n007,2.500,03/04/2024,5%,york\n008,TBD,,,Hull\n", "utf-8")
    return path


def download(saved, new, method):
    """By the page's own steps: open the analysis, upload the cases, press CSV."""
    analysis = reopen(saved.read_bytes(), Limits())
    METHODS[method](analysis).case.source.set("file")
    METHODS[method](analysis).case.uploaded.upload(Upload(new.name, new.read_bytes()), Limits(), lambda file: None)
    result = METHODS[method](analysis)
    return to_csv(result.case.uploaded.with_answers(result.answers()))


def run(*arguments):
    return score(list(map(str, arguments)))


@pytest.mark.parametrize("method", ["similar_cases", "segments", "tree"])
def test_the_command_writes_the_download(saved, new, method, capsys):
    out = new.with_name("out.csv")
    assert run(saved, new, "-o", out, "--method", method) == 0
    assert out.read_bytes() == download(saved, new, method)
    assert out.read_text("utf-8-sig").splitlines()[1].startswith('"007","2.500","03/04/2024","5%","york",')
    assert "No answer for 1 case" in capsys.readouterr().err


def test_the_default_is_the_last_method_seen_before_saving(saved):
    assert open_analysis(saved).method == "tree"
    assert open_analysis(ROOT / "tests/saved/version_1.likewise").method == "similar_cases"


def test_a_frame_comes_back_with_its_own_index_and_types(saved, new):
    analysis = open_analysis(saved)
    case = {"area": 2.5, "sold": pd.Timestamp("2024-04-03"), "rate": "5%", "town": "York"}
    given = pd.DataFrame([case], ["mine"])
    scored = analysis.score(given)
    pd.testing.assert_frame_equal(scored[list(given)], given)
    from_file = analysis.score(new)["predicted price"][0]
    assert scored["predicted price"]["mine"] == analysis.score(case)["predicted price"][0] == from_file


@pytest.mark.parametrize(
    ("late_cells", "separator"),
    [({"sold": "01/25/2024"}, ","), ({"area": "2,5"}, ";"), ({"rate": "7"}, ","), ({"area": "big"}, ",")],
    ids=["month first", "decimal comma", "not fractions", "unreadable"],
)
def test_one_late_cell_settles_its_column_in_every_part(saved, new, monkeypatch, late_cells, separator):
    cases = flats(1500).assign(rate="0.5" if separator == "," else "1")
    cases.loc[1400, list(late_cells)] = list(late_cells.values())
    cases.to_csv(new, sep=separator, index=False)
    monkeypatch.setattr(parts, "PART_BYTES", 15_000)
    monkeypatch.delattr(Scoring, "of_file")  # So that it cannot be read whole.
    tally = open_analysis(saved).score_file(new, new.with_name("out.csv"), "similar_cases")
    assert new.with_name("out.csv").read_bytes() == download(saved, new, "similar_cases")
    assert (tally.rows, tally.unread) == (1500, int("big" in late_cells.values()))


def test_a_ranked_list_keeps_each_case_with_its_label():
    penguins = example("penguins")[::40].set_axis(list("abcdefghi"))
    ranked = open_analysis(ROOT / "tests/saved/version_2.likewise").score(penguins, "rank")
    pd.testing.assert_frame_equal(ranked[list(penguins)].sort_index(), penguins)
    assert ranked["species"].iloc[0] == "Chinstrap" and ranked["chance of Chinstrap"].is_monotonic_decreasing


def test_a_workbook_is_written_by_its_suffix(saved, new):
    open_analysis(saved).score_file(new, new.with_name("out.xlsx"))
    assert read_table(new.with_name("out.xlsx")).frame["ref"].tolist() == ["007", "008"]


@pytest.mark.parametrize(
    ("cases", "said"),
    [
        ("ref,area\n1,2\n", "lack “sold”"),
        ("", "empty"),
        ("area\tsold\trate\ttown\n1\t\t\tYork\t5\n", "Line 2"),
        ("area;sold;rate;town\n1.200;;;York\n", "--decimal . or --decimal ,"),
    ],
)
def test_bad_cases_leave_an_earlier_output_alone(saved, new, capsys, cases, said):
    new.write_text(cases, "utf-8")
    out = new.with_name("out.csv")
    out.write_text("earlier")
    assert run(saved, new, "-o", out) == 1
    assert said in capsys.readouterr().err
    assert out.read_text() == "earlier" and sorted(new.parent.iterdir()) == [new, out]


def test_no_input_is_overwritten_under_any_name(saved, new):
    os.link(new, new.with_name("linked.csv"))
    before = new.read_bytes(), saved.read_bytes()
    for output in (new, saved, new.with_name("linked.csv"), new.parent, new.parent / "absent" / "out.csv"):
        assert run(saved, new, "-o", output) == 1
    assert (new.read_bytes(), saved.read_bytes()) == before


def test_stopping_leaves_no_file(saved, new, monkeypatch):
    flats(1500).to_csv(new, index=False)
    monkeypatch.setattr(parts, "PART_BYTES", 15_000)

    def stop_halfway(done):
        if done > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        open_analysis(saved).score_file(new, new.with_name("out.csv"), progress=stop_halfway)
    assert list(new.parent.iterdir()) == [new]


def test_mistakes_in_a_program_are_input_errors(saved, new):
    analysis = open_analysis(saved)
    for mistake in (
        lambda: open_analysis(new),
        lambda: open_analysis(saved.read_bytes()),
        lambda: open_analysis(new.with_name("absent.likewise")),
        lambda: analysis.score(new, "forest"),
        lambda: analysis.score(new, delimiter=","),
        lambda: analysis.score(7),
    ):
        with pytest.raises(InputError):
            mistake()


def test_the_command_loads_no_streamlit(saved, new):
    arguments = ["-X", "importtime", "-m", "likewise", "score", saved, new, "-o", new.with_name("out.csv")]
    done = subprocess.run([sys.executable, *arguments], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0 and "Wrote 2 cases" in done.stderr
    assert "streamlit" not in done.stderr and "Scoring" not in done.stderr
