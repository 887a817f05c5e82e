"""Files as people really have them: each reads rightly, or gets a question that settles it."""

import ast
import json
import re
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

import mlcore
from mlcore.tables.frames import frame_dataset

HEADER = ["mass", "depth", "hue", "kind"]
CASES = [
    [n * 7 % 11 + 0.5, n * 5 % 13, ["red", "green", "blue"][n % 3], "ab"[n % 2]] for n in range(18)
]
FRAME = pd.DataFrame(CASES, columns=HEADER)


def text(rows, sep=","):
    return "".join(sep.join(map(str, row)) + "\n" for row in rows)


def workbook(rows, change=None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    if change:
        change(book.active)
    book.save("t.xlsx")


def assert_clean(data):
    clean = frame_dataset(FRAME)
    assert (data.schema.columns, data.schema.classes) == (clean.schema.columns, ("a", "b"))
    np.testing.assert_array_equal(data.X, clean.X)


def as_advised(read, name, **options):
    """Read a file that must ask, and then with the rows that its message names left out."""
    with pytest.raises(mlcore.InputError, match="drop_rows=") as asked:
        read(None, name, **options)
    rows = ast.literal_eval(re.search(r"drop_rows=(\[.*?\])", str(asked.value))[1])
    return read(None, name, drop_rows=rows, **options)


@pytest.mark.parametrize("name", ["t.csv", "t.xlsx"])
@pytest.mark.parametrize(
    "rows",
    [
        [HEADER, ["g", "cm", "", ""], *CASES],
        [HEADER, ["c", "c", "d", "d"], ["", "", "", "class"], *CASES],
        [HEADER, *CASES[:5], HEADER, *CASES[5:9], HEADER, *CASES[9:]],
        [["Survey"], [], HEADER, *CASES, [], ["Source: ours"], ["Wet season only"]],
        [HEADER, *CASES, ["Mean value", 6, "", "a"], ["CV", 12, "", "b"]],
        [HEADER, *CASES, [FRAME.mass.sum(), FRAME.depth.sum(), "", "all"]],
    ],
    ids=["units", "orange", "joined", "notes", "summaries", "sums"],
)
def test_rows_that_are_not_cases_are_asked_about(read, rows, name):
    workbook(rows)
    Path("t.csv").write_text(text(rows))
    assert_clean(as_advised(read, name))


def test_rows_of_a_frame_and_its_files_are_dropped_by_their_positions(read):
    frame = pd.DataFrame([*CASES, [None, None, "Total", "a"]], columns=HEADER)
    frame.to_parquet("t.parquet")
    assert_clean(as_advised(read, "t.parquet"))
    assert mlcore.run("tracking=none", data=frame, drop_rows=[18]).data["rows"] == 18


@pytest.mark.parametrize("name", ["t.csv", "t.xlsx", "t.parquet"])
def test_a_row_that_is_not_there_cannot_be_dropped(read, name):
    FRAME.to_csv("t.csv"), FRAME.to_excel("t.xlsx"), FRAME.to_parquet("t.parquet")
    with pytest.raises(mlcore.InputError, match="has no row 20"):
        read(None, name, drop_rows=[20])


def test_names_are_given_to_a_file_without_a_header(read):
    assert_clean(read(text(CASES), names=HEADER))
    assert len(read(None, names=HEADER, test_path="data.csv", drop=["hue"])) == 36
    assert_clean(read(text([HEADER, *CASES]), names=HEADER))
    assert_clean(read(text(["wxyz", *CASES]), names=HEADER, header=True))
    assert read("01,5\n02,7\n", names=["y", "n"], target="y").schema.classes == ("01", "02")
    with pytest.raises(mlcore.InputError, match=r"1 names, but data\.csv has 2 columns"):
        read(None, names=["y"])


@pytest.mark.parametrize("closed", [True, False])
@pytest.mark.parametrize("copies", [1, 200])
def test_a_quote_that_swallows_rows_is_asked_about(read, closed, copies):
    ending = [[1, 2, '"odd', "a"], *CASES, [1, 2, '3"' if closed else "3", "b"]]
    rows = [HEADER, *CASES * copies, *ending]
    with pytest.raises(mlcore.InputError, match=f"row {18 * copies + 2}: a quote.*quote=none"):
        read(text(rows))
    assert len(read(None, quote="none")) == len(rows) - 1


def test_sentences_do_not_make_spaces_the_separator(read):
    rows = [["ab"[n % 2], f"see you at {n} then" + ", or not" * (n % 3)] for n in range(18)]
    assert read(text(rows, "\t"), target=0).schema.texts == ("x1",)


def test_a_cell_may_span_lines_and_be_long(read):
    frame = FRAME.assign(hue=["one, two\nthree", "x" * 200_000] * 9)
    assert len(read(frame.to_csv(index=False))) == 18


def test_a_bare_na_among_quoted_text_is_a_gap(read):
    data = read('"land","y"\n' + '"NA","a"\nNA,"b"\n"FR, NA,x","b"\n"FR",NA\n' * 3)
    assert data.column("land")[:3].tolist() == ["NA", None, "FR, NA,x"]
    assert (len(data), data.schema.classes) == (9, ("a", "b"))


@pytest.mark.parametrize(
    ("sep", "cells"), [(";", ["1.250", "2.113"]), (",", ["900", "2.000"]), ("\t", ["950", "1.500"])]
)
def test_a_point_that_may_mark_thousands_is_asked_about(read, sep, cells):
    with pytest.raises(mlcore.InputError, match="column pay has numbers such as"):
        read(text([["pay", "y"], *zip(cells, "ab", strict=True)], sep))
    assert read(None, decimal=",").X[:, 0].tolist() == [int(c.replace(".", "")) for c in cells]
    assert read(None, decimal=".").X[:, 0].tolist() == list(map(float, cells))


def test_three_decimals_between_commas_need_no_question(read):
    assert read("pay,y\n1.250,a\n2.113,b\n7,a\n").X[:, 0].tolist() == [1.25, 2.113, 7]


def test_a_percentage_is_one_amount_in_a_workbook_and_in_its_export(read):
    def as_percent(sheet):
        for (cell,) in sheet["B3:B5"]:
            cell.number_format = "0.0%"

    workbook(
        [[], [None, "rate", "y"], *([None, n, y] for n, y in [(0.29, "a"), (1.575, "b")])],
        as_percent,
    )
    Path("t.csv").write_text("rate,y\n29%,a\n157.5%,b\n")
    assert read(None, "t.xlsx", test_path="t.csv").X[:, 0].tolist() == [0.29, 1.575] * 2
    assert read(None, "t.csv", test_path="t.xlsx").X[:, 0].tolist() == [29, 157.5] * 2
    Path("plain.csv").write_text("rate,y\n0.29,a\n")
    assert "has no % sign" in read(None, "t.csv", test_path="plain.csv").notes[0]


def test_a_workbook_is_read_as_it_looks(read):
    def change(sheet):
        hidden = sheet.parent.create_sheet("Lists")
        hidden["Z99"], hidden["A1"], hidden.sheet_state = 1, 1, "hidden"
        sheet["XFD1048576"].number_format = "0.00"
        for merged in ("A1:B1", "C1:C2", "D1:D2", "C3:C4"):
            sheet.merge_cells(merged)

    workbook([["size", None, "hue", "kind"], ["mass", "depth"], *CASES], change)
    data = read(None, "t.xlsx")
    assert (len(data), data.schema.columns) == (18, ("mass", "depth", "hue"))
    assert data.column("hue")[:3].tolist() == ["red", "red", "blue"]


def test_formulas_without_values_are_named_unless_dropped(read):
    workbook([["twice", *HEADER], *(["=B2*2", *row] for row in CASES)])
    with pytest.raises(mlcore.InputError, match="twice holds formulas that have no stored values"):
        read(None, "t.xlsx")
    assert_clean(read(None, "t.xlsx", drop=["twice"]))


def test_limits_are_asked_about_and_a_spreadsheets_errors_are_gaps(read):
    with pytest.raises(mlcore.InputError, match=r"'>= 90' is a limit.*categorical=rate"):
        read("rate,y\n" + ">= 90,a\n>= 90,b\n<15,a\n60,b\n" * 5)
    assert np.isnan(read("n,y\n1,a\n#VALUE!,b\n#REF!,a\n").X[:, 0]).tolist() == [0, 1, 1]


def test_accountants_negative_numbers_are_numbers(read):
    data = read('n,mark,y\n"(1,200.50)",2-,a\n3.25-,2,b\n7,1-,a\n' + "1.5,3-,b\n" * 2)
    assert data.X[:3, 0].tolist() == [-1200.5, -3.25, 7]
    assert data.schema.kind("mark") == "category"


def test_a_row_that_only_looks_like_a_summary_can_stay(read):
    with pytest.raises(mlcore.InputError, match=r"'drop_rows=\[\]'"):
        read("brand,n,y\nShell,1,a\nShell,5,b\nTotal,2,a\n")
    assert len(read(None, drop_rows=[])) == 3


def test_a_word_that_ends_in_id_is_no_identifier(read):
    rows = [[n * 37 % 101, n * 41 % 101, "ab"[n % 2]] for n in range(40)]
    assert read(text([["uric_acid", "userid", "y"], *rows])).schema.columns == ("uric_acid",)


def test_falling_numbers_are_names(read):
    rows = np.random.default_rng(0).random((6, 9)).round(2).tolist()
    data = read(text([[*range(900, 0, -100), "y"], *([*r, "ab"[r[0] > 0.5]] for r in rows)]))
    assert (data.schema.columns[0], data.schema.classes) == ("900", ("a", "b"))


def test_the_key_that_ends_most_records_is_the_target(read):
    records = FRAME.to_dict("records")
    del records[0]["depth"]
    records[3]["remark"] = "wet"
    assert read("\n".join(map(json.dumps, records)), "t.jsonl").schema.target == "kind"


ARFF = (
    "@relation r\n@attribute\tmass real % grams\n@attribute depth real\n"
    "@attribute hue {red, green, blue}%seen\n@attribute kind {a,b}\n@data\n"
)


def zipped(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("data/t.json", FRAME.to_json(orient="records"))
        archive.writestr("__MACOSX/data/._t.json", "")


WRITERS = {
    "t.zip": zipped,
    "t.csv.zip": lambda path: FRAME.to_csv(path, index=False),
    "t.dta": lambda path: FRAME.to_stata(path, write_index=False),
    "t.parquet": FRAME.set_index("mass", drop=False).to_parquet,
    "t.arff": lambda path: Path(path).write_text(ARFF + text([[*c, "% ok"] for c in CASES], " \t")),
    "r.txt": lambda path: FRAME.rename("s{}".format).to_csv(path, sep=" ", index_label=False),
}


@pytest.mark.parametrize("name", WRITERS)
def test_an_ordinary_file_reads(read, name):
    WRITERS[name](name)
    assert_clean(read(None, name))


def test_a_libsvm_test_file_may_lack_the_last_columns(read):
    Path("test").write_text("-1 1:4\n")
    data = read("+1 1:0.5 3:2\n-1 2:7 # odd\n+1\n", "train", test_path="test")
    assert data.X.tolist() == [[0.5, 0, 2], [0, 7, 0], [0, 0, 0], [4, 0, 0]]
    assert data.labels(data.y).tolist() == ["1", "-1", "1", "-1"]


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        (ARFF + "1,2,red,a,{3}\n", "t.arff", "row weights are not supported"),
        (ARFF + "1,2,red,a\n1,2,pink,a\n", "t.arff", "at line 8"),
        (np.arange(99.0).tobytes(), "t.npy", "formats that are read are .* Parquet"),
        (b"PK", "t.zip", "cannot be read"),
        (b"junk", "t.dta", "cannot be read"),
        (b"", "t.png", "dataset=images"),
    ],
)
def test_a_file_that_cannot_be_used_gets_its_real_cause(read, content, name, message):
    with pytest.raises(mlcore.InputError, match=message):
        read(content, name)


def test_a_missing_file_names_no_other_on_its_first_line(read):
    Path("salaries.csv").touch(), Path("other.csv").touch()
    with pytest.raises(mlcore.InputError, match=r"no such file.\nDid you mean salaries.csv\?$"):
        read(None, "salary.csv")


SHARED_ROWS = {
    **dict.fromkeys(["base.dta", "comment.arff", "errors.csv", "first_key.jsonl"], 24),
    **dict.fromkeys(["hidden_sheet.xlsx", "idname.csv", "libsvm_sparse.txt", "spectra.csv"], 24),
    **dict.fromkeys(["merged_down.xlsx", "merged_header.xlsx", "one.csv.zip"], 24),
    **dict.fromkeys(["index_twice.parquet", "styled_far_cell.xlsx", "tabs.arff"], 60),
    **{"r_write_table.tsv": 24, "r_na.csv": 19},
}
SHARED_NON_CASES = [
    *("mean_row.xlsx", "notes_below.xlsx", "orange.tab", "repeat_header.csv", "units.csv")
]
SHARED_QUESTIONS = {
    "base.npz": "formats that are read",
    "censored.csv": "is a limit",
    "formulas.xlsx": "no stored values",
    "german_int.csv": "decimal=,",
    "stray_quote.tsv": "quote=none",
    "weights.arff": "row weights",
}


def test_the_shared_awkward_files(read, shared_data):
    folder = shared_data / "awkward"
    for name, rows in SHARED_ROWS.items():
        data = read(None, folder / name)
        assert (len(data), len(data.schema.classes)) == (rows, 2), name
    for name in SHARED_NON_CASES:
        assert len(as_advised(read, folder / name)) == 24, name
    for name, message in SHARED_QUESTIONS.items():
        with pytest.raises(mlcore.InputError, match=message):
            read(None, folder / name)
    sheet = {"dataset": "table", "path": folder / "percent.xlsx", "tracking": "none"}
    result = mlcore.run(**sheet, test_path=folder / "percent_export.csv", save=True)
    assert result.score == 1
    assert mlcore.predict(result, folder / "percent_new.csv").tolist() == ["no", "no", "yes"]


def test_a_nested_object_does_not_take_the_targets_place(read):
    records = [
        {"size": {"mass": mass, "depth": depth}, "kind": kind} for mass, depth, _, kind in CASES
    ]
    schema = read(json.dumps(records), "data.json").schema
    assert (schema.target, schema.columns) == ("kind", ("size.mass", "size.depth"))


def test_subtotals_between_the_groups_are_asked_about(read):
    rows = [["site", "n", "y"]]
    for site in ("North", "South"):
        rows += [*([site, n, n + 0.5] for n in (4, 2, 7)), [f"{site} Total", 13, 14.5]]
    with pytest.raises(mlcore.InputError, match=r"drop_rows=\[5,9\]"):
        read(text(rows))
    assert len(read(text(rows), drop_rows=[5, 9])) == 6
    assert len(read(text(rows).replace(",13,", ",3,"))) == 8


def test_rupees_in_lakhs_are_numbers(read):
    data = read('price,y\n"₹1,23,456",a\n"₹12,34,567.50",b\n"₹99,999",a\n₹500,b\n')
    assert data.X[:, 0].tolist() == [123_456, 1_234_567.5, 99_999, 500]
