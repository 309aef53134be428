import pytest

from engine.columns import Kind, Role
from engine.prepare import RFM, KeepRange, Pivot
from likewise import InputError
from likewise.analysis import (
    GONE,
    LEFT_OUT,
    NEW,
    MissingColumnsError,
    SegmentResult,
    Upload,
    editing,
    group_moves,
    open_upload,
    reopen,
    save,
    steps,
    use_newer_file,
)
from tests.analysis.test_steps import HOUSES, LIMITS, PER_AREA, column, houses, towns


def newer(analysis, raw, **more):
    return use_newer_file(analysis, Upload("june.csv", raw, **more), LIMITS)


def test_options_kinds_steps_and_roles_are_replayed_from_a_saved_file_but_not_edits():
    may = b"Report,,,\nshop,sold,size,n\n1,13/05/2024,big,5\n2,14/05/2024,small,6\n3,15/05/2024,smal,7\n"
    analysis = open_upload(Upload("may.csv", may, {"header_row": 2}), LIMITS)
    editing.change_kind(analysis, "shop", Kind.CATEGORY)
    editing.merge_spellings(analysis, "size", {"smal": "small"})
    editing.change_kind(analysis, "size", Kind.ORDERED, ["small", "big"])
    editing.edit_cells(analysis, {1: {"n": "50"}})
    analysis.set_role("sold", Role.IGNORED)
    steps.add_step(analysis, KeepRange("n", low=6), LIMITS)
    june = b"a,b,c,d,e\nShop,sold,size,n,extra\n1,01/06/2024,big,5,x\n4,02/06/2024,smal,8,y\n5,03/06/2024,BIG,8,z\n"
    found = newer(reopen(save(analysis), LIMITS), june)
    assert found.frame["sold"].dt.month.tolist() == [6, 6]
    assert found.frame["size"].tolist() == ["small", "big"] and found.version.orders == {"size": ["small", "big"]}
    assert found.version.kinds["shop"] == Kind.CATEGORY
    assert found.roles() == analysis.roles() | {"extra": Role.IGNORED}
    assert "Cells edited and rows added by hand are not replayed (you made 1 such)." in found.version.notes


def test_a_renamed_column_is_named_guessed_and_mapped():
    analysis = houses(PER_AREA, towns())
    raw = b"road,town,price,floor area\nBay,York,$30,10\n"
    with pytest.raises(MissingColumnsError, match="no column “street” or “area”") as caught:
        newer(analysis, raw)
    assert caught.value.guesses == {"street": "road", "area": "floor area"}
    with pytest.raises(MissingColumnsError):
        newer(analysis, raw, columns={"street": "road", "area": None})
    with pytest.raises(InputError, match="only one column"):
        newer(analysis, raw, columns={"street": "road", "area": "road"})
    found = newer(analysis, raw, columns={"street": None, "area": "floor area"})
    assert (column(found, "per area"), column(found, "rate")) == (["3"], ["5%"])
    assert "Taken under their earlier names: “floor area” as “area”." in found.version.notes


@pytest.mark.parametrize(
    ("raw", "message"),
    [
        (b"", "empty"),
        (HOUSES.replace(b"$", b"about "), "“price” cannot hold numbers"),
        (b"street,town,area,price\nBay,York,1,2\n", "Step 1 .* None of the 1 row"),
    ],
)
def test_a_bad_file_loses_nothing(raw, message):
    analysis = houses(KeepRange("area", low=50))
    before = (analysis.version, dict(analysis.choices))
    with pytest.raises(InputError, match=message):
        newer(analysis, raw)
    assert (analysis.version, analysis.choices) == before


def test_an_item_that_is_new_to_a_pivot_is_named_and_left_out():
    found = newer(houses(Pivot("street", "town")), HOUSES.replace(b"Hull", b"Bath"))
    assert found.features() == ["Leeds", "York"] and "ignored until given a role: “Bath”." in found.version.notes[2]


def log_of(spending):
    lines = [f"{customer},2024-05-0{day},{amount}" for customer, amount in spending.items() for day in (1, 2)]
    return "\n".join(["customer,date,amount", *lines]).encode()


def test_the_picked_row_follows_its_key_and_is_otherwise_let_go():
    summary = houses(RFM("customer", "date", "amount"), raw=log_of({"Bo": 1, "Cy": 5}))
    plain = houses()
    for analysis in (summary, plain):
        analysis.choices["new_case", "row"] = 2
    assert newer(summary, log_of({"Al": 9, "Bo": 1, "Cy": 5})).choices["new_case", "row"] == 3
    assert ("new_case", "row") not in newer(plain, HOUSES).choices


def test_groups_keep_their_names_and_those_who_moved_are_listed():
    may = {f"small {n}": 10 + n for n in range(8)} | {f"large {n}": 900 + n for n in range(5)}
    analysis = by_amount(may)
    SegmentResult(analysis).group_names.give(1, "Best")
    modest = SegmentResult(analysis).names[0]
    june = may | {"small 0": 950, "small 1": 960, "fresh 1": 920, "fresh 2": 930}
    del june["small 7"]

    groups = SegmentResult(reopen(save(newer(analysis, log_of(june))), LIMITS))
    assert groups.names == ["Best", modest]
    groups.group_names.give(1, "Modest")
    moves = group_moves(SegmentResult(groups.analysis))
    assert moves.changes.frame.iloc[:, :3].to_numpy().tolist() == [
        ["small 0", "Modest", "Best"],
        ["small 1", "Modest", "Best"],
        ["fresh 1", NEW, "Best"],
        ["fresh 2", NEW, "Best"],
        ["small 7", "Modest", GONE],
    ]
    assert (moves.moved, moves.shifted, moves.stayed) == (2, 0, 10)
    assert moves.counts.to_dict("index") == {
        "Best": {"Best": 5, "Modest": 0, GONE: 0},
        "Modest": {"Best": 2, "Modest": 5, GONE: 1},
        NEW: {"Best": 2, "Modest": 0, GONE: 0},
    }


def by_amount(spending):
    analysis = houses(RFM("customer", "date", "amount"), raw=log_of(spending))
    analysis.choices |= {("segments", "k"): 2, ("segments", "columns"): ["amount"], ("segments", "log"): []}
    return analysis


def test_a_move_that_is_only_the_groups_shifting_is_told_apart():
    may = {"a": 1, "b": 2, "c": 3, "d": 40, "e": 50, "f": 60}
    moves = group_moves(SegmentResult(newer(by_amount(may), log_of(may | {"e": 150, "f": 160}))))
    assert (moves.moved, moves.shifted) == (1, 1)
    assert moves.changes.frame[["customer", "why"]].to_numpy().tolist() == [["d", "only the groups shifted"]]


def test_keys_that_lost_their_zeros_are_still_found_and_those_filtered_out_have_not_gone():
    may = {f"{number:03}": 10 ** (number % 2 * 2) + number for number in range(1, 21)}
    june = {int(key): amount for key, amount in may.items() if key != "020"} | {"guest": 5}
    found = newer(by_amount(may), log_of(june))
    assert not any("became blank" in note for note in found.version.notes)
    steps.add_step(found, KeepRange("amount", low=10), LIMITS)
    moves = group_moves(SegmentResult(found))
    assert (moves.stayed, moves.count(GONE), moves.count(LEFT_OUT), moves.count(NEW)) == (18, 1, 1, 0)


def test_rows_are_found_by_their_label_and_without_one_only_sizes_are_compared():
    analysis = houses()
    analysis.choices |= {("segments", "k"): 2, ("segments", "columns"): ["price"]}
    header, *rows = HOUSES.replace(b"$120", b"$260").splitlines()
    june = b"\n".join([header, *reversed(rows)])
    assert group_moves(SegmentResult(newer(analysis, june))).changes.frame["street"].tolist() == ["Yew"]
    analysis.set_role("street", Role.IGNORED)
    moves = group_moves(SegmentResult(newer(analysis, june)))
    assert not moves.keys and moves.sizes[["before", "now"]].to_numpy().tolist() == [[2, 3], [3, 2]]
