import gzip
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

import mlcore
from mlcore.tables import files, limits, workbooks
from mlcore.tables.frames import frame_dataset

FRAME = pd.DataFrame(
    {
        "size": [1.25, np.nan, 3.5, 0.1, 7.0, 2.0],
        "count": [3, 1, 4, 1, 5, 9],
        "hue": ["red", "NA", None, "red", "Île", "red"],
        "ripe": [True, False, True, True, False, False],
        "grade": ["01", "NA", "<=50K", "01", "NA", "<=50K"],
    }
)
WRITERS = {
    "t.csv": lambda path: FRAME.to_csv(path, index=False),
    "indexed.csv": FRAME.to_csv,
    "t.CSV.bz2": lambda path: FRAME.to_csv(path, index=False),
    "t.parquet": FRAME.to_parquet,
    "t.xlsx": lambda path: FRAME.to_excel(path, index=False),
    "offset.xlsx": lambda path: FRAME.to_excel(path, index=False, startrow=2, startcol=1),
    "t.jsonl.gz": lambda path: FRAME.to_json(path, orient="records", lines=True),
    **{
        f"{orient}.json": lambda path, orient=orient: FRAME.to_json(path, orient=orient)
        for orient in ("records", "columns", "index", "split", "table")
    },
}


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_the_dataset_of_the_frame(read, name):
    WRITERS[name](name)
    data, expected = read(None, name), frame_dataset(FRAME)
    np.testing.assert_array_equal(data.X, expected.X)
    assert data.schema.columns == ("size", "count", "hue", "ripe")
    assert data.schema.categories == {"hue": ("NA", "red", "Île"), "ripe": ("False", "True")}
    assert data.labels(data.y).tolist() == FRAME["grade"].tolist()


ARFF = """% a comment
@relation r
@attribute 'a b' integer
@attribute day date "yyyy-MM-dd"
@attribute code {1,2}
@attribute y {10,20,30.5}
@data
1.5,2020-01-01,1,10
?,2020-01-01,2,20
{0 4,1 2020-01-02,2 1,3 30.5}
"""


def test_arff_declarations_decide_the_types(read):
    data = read(ARFF, "t.arff")
    np.testing.assert_array_equal(data.X[:, 0], [1.5, np.nan, 4])
    assert (data.schema.dates, list(data.schema.categories)) == (("day",), ["code"])
    assert data.schema.classes == ("10", "20", "30.5")


def test_the_largest_sheet_is_read_unless_one_is_named(read):
    with pd.ExcelWriter("t.xlsx") as book:
        FRAME[:2].to_excel(book, sheet_name="Sample", index=False)
        FRAME.to_excel(book, sheet_name="Data", index=False, startrow=2)
        book.sheets["Data"]["A1"] = "Harvest"
    assert "sheet=Data skip=2 header=true" in read(None, "t.xlsx").decisions[0]
    assert len(read(None, "t.xlsx", sheet="Sample")) == 2
    with pytest.raises(mlcore.InputError, match="Did you mean Data"):
        read(None, "t.xlsx", sheet="data1")


def test_a_stray_word_in_a_sheet_is_named_by_its_row_there(read):
    FRAME.assign(count=[3, 1, "four", 1, 5, 9]).to_excel("t.xlsx", index=False)
    with pytest.raises(mlcore.InputError, match="row 4, column count: 'four'"):
        read(None, "t.xlsx")


@pytest.mark.parametrize("suffix", ["arff", "json", "jsonl", "parquet", "xlsx", "csv.gz", "csv.xz"])
@pytest.mark.parametrize("content", ["", "a,b\n1,2\n", "[1, 2]", "{}", "[]", "[[]]", '{"1": []}'])
def test_a_file_that_is_not_its_format_gets_a_clear_error(read, suffix, content):
    with pytest.raises(mlcore.InputError, match=f"t.{suffix}"):
        read(content, f"t.{suffix}")


@pytest.mark.parametrize("name", ["t.csv", "t.parquet", "t.xlsx", "records.json", "columns.json"])
def test_too_many_cells_are_refused(read, monkeypatch, name):
    WRITERS[name](name)
    monkeypatch.setattr(limits, "MOST_CELLS", 29)
    with pytest.raises(mlcore.InputError, match="the limit is 29 cells"):
        read(None, name)


def test_a_file_that_unpacks_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(files, "MOST_BYTES", 10**6)
    monkeypatch.setattr(workbooks, "MOST_STRUCTURED_BYTES", 10**6)
    Path("t.csv.gz").write_bytes(gzip.compress(b"0,0\n" * 10**6))
    with zipfile.ZipFile("t.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b"0" * 2 * 10**6)
    for name in ("t.csv.gz", "t.xlsx"):
        with pytest.raises(mlcore.InputError, match="past the limit of 1 MB"):
            read(None, name)


def test_a_stray_cell_in_the_far_corner_of_a_sheet_is_refused(read):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save("t.xlsx")
    with pytest.raises(mlcore.InputError, match="1,048,576 rows of 16,384 columns"):
        read(None, "t.xlsx")
