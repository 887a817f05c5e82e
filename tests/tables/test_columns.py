from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mlcore
from mlcore.tables.frames import frame_dataset

ROWS = 40


def table(**columns):
    """Forty rows of a measurement, the given columns repeated to fit, and `y`."""
    columns = {"size": np.sin(range(ROWS)), **columns}
    columns["y"] = columns.pop("y", ["a", "b"])
    return pd.DataFrame({name: (list(cells) * ROWS)[:ROWS] for name, cells in columns.items()})


def csv(**columns):
    return table(**columns).to_csv(index=False)


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("id", [7, 3, 9], "an id"),
        ("PassengerId", [7, 3, 9], "an id"),
        ("patient_id", ["p", "q"], "an id"),
        ("n", range(1, ROWS + 1), "a row counter"),
        ("customerid", [i * 37 % 101 for i in range(ROWS)], "a row counter"),
        ("name", [f"Person {i}" for i in range(30)], "mostly distinct text"),
        ("remark", [""], "empty"),
    ],
)
def test_an_identifier_is_left_out_and_named_unless_kept(read, name, cells, reason):
    data = read(csv(**{name: cells}))
    assert (data.schema.columns, list(data.unused)) == (("size",), [name])
    assert f"Left out: {name} is {reason}" in data.decisions
    assert read(None, keep=[name]).schema.columns == ("size", name)


@pytest.mark.parametrize(
    ("name", "cells"),
    [("paid", [1, 0]), ("ACID", [1.5, 2]), ("humid", [7, 8]), ("year", range(1980, 2020))],
)
def test_a_measurement_is_not_taken_for_an_identifier(read, name, cells):
    assert name in read(csv(**{name: cells})).schema.columns


def test_a_counter_stays_when_it_is_the_only_input(read):
    assert read("day,y\n" + "".join(f"{i},{i * 1.1}\n" for i in range(9))).schema.columns == (
        "day",
    )


def test_an_identifier_can_group_rows():
    Path("t.csv").write_text(csv(patient_id=list("abcdefghij")))
    overrides = ["dataset=table", "path=t.csv", "evaluator=kfold", "groups=patient_id"]
    predictions = mlcore.run(*overrides, "tracking=none").predictions
    assert len(set(zip(predictions.row % 10, predictions.fold, strict=True))) == 10


def test_a_word_that_recurs_among_few_numbers_makes_categories(read):
    data = read(csv(doors=["2", "3", "4", "5more"]))
    assert data.schema.categories == {"doors": ("2", "3", "4", "5more")}


def test_a_word_that_recurs_among_measurements_is_an_error_with_its_fix(read):
    ages = [*range(20, 40), *["unknown"] * 20]
    with pytest.raises(mlcore.InputError, match=r"row 22, column age.*missing=\[unknown\]"):
        read(csv(age=ages))
    assert np.isnan(read(None, missing=["unknown"]).X[:, 1]).sum() == 20


def test_na_is_a_gap_among_numbers_and_a_value_among_words(read):
    data = read(csv(n=["1", "NA", "2", "?"], country=["NA", "FR", "None", "?"]))
    assert np.isnan(data.X[:4, 1:]).T.tolist() == [[0, 1, 0, 1], [0, 0, 0, 1]]
    assert data.schema.categories == {"country": ("FR", "NA", "None")}


def test_missing_can_be_given_for_one_column():
    Path("t.csv").write_text(csv(glucose=[0, 90, 120, 80], y=[0, 1]))
    result = mlcore.run("dataset=table", "path=t.csv", "missing=glucose:0", "tracking=none")
    assert result.data["rows"] == ROWS
    assert any("10 in glucose" in line for line in result.data["decisions"])


def test_missing_adds_to_the_usual_words_or_when_empty_removes_them(read):
    text = csv(n=["1", "inf", "NA", "-999"], mark=["?", "!"])
    assert np.isnan(read(text, missing=["inf", "1:-999"]).X[:4, 1]).tolist() == [0, 1, 1, 1]
    assert read(None, missing=[], drop=["n"]).schema.categories == {"mark": ("!", "?")}
    with pytest.raises(mlcore.InputError, match="Did you mean mark"):
        read(None, missing=["mrak:0"])


def test_numbers_can_be_declared_categories_and_keep_their_spelling(read):
    data = read(csv(zip=["01234", "90210"]), categorical=["zip"])
    assert data.schema.categories == {"zip": ("01234", "90210")}


@pytest.mark.parametrize(
    ("cells", "classes"),
    [
        (["01", "02", "NA"], ("01", "02", "NA")),
        (["NA", "EU"], ("EU", "NA")),
        (["TRUE", "FALSE"], ("FALSE", "TRUE")),
        (["1", "0", "1.0", "NA"], ("0", "1")),
        (["1.0", "2.0", "10.0"], ("1.0", "2.0", "10.0")),
        (["1.5", "2", "7.25", "?"], ()),
        (range(100, 140), ()),
    ],
)
def test_the_target_is_classes_as_spelled_or_numbers(read, cells, classes):
    assert read(csv(y=cells)).schema.classes == classes


def test_the_task_can_be_overridden(read):
    assert read(csv(y=[1, 2, 3]), task="regression").y[:3].tolist() == [1, 2, 3]
    assert read(csv(y=["1.10", "1.1", "2"]), task="classification").y[:3].tolist() == [1, 0, 2]


@pytest.mark.parametrize("target", ["hue", "1", "-2"])
def test_the_target_is_a_name_or_a_position(read, target):
    assert read(csv(hue=["r", "g"]), target=target).schema.columns == ("size", "y")


def test_rows_without_a_target_are_counted_and_the_rest_keep_their_positions(read):
    data = read(csv(y=["a", "", "b", "?"]))
    assert data.rows.tolist() == list(range(0, ROWS, 2))
    assert "Rows left out for having no target: 20" in data.decisions


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (csv(y=["a"]), "nothing to learn"),
        (csv(y=[""]), "no values in the target"),
        (csv(y=[f"remark {i}" for i in range(ROWS)]), "40 different texts"),
        (csv(y=[*np.arange(39) / 3, "high"]), "row 41, column y: 'high'"),
        (csv(cost=[*(f"${i}.5" for i in range(39)), "€3"]), "row 41, column cost: '€3'"),
        ("shop,n,y\nA,1,2.5\nB,2,3.5\nA,4,1\nTotal,7,7\n", "row 5, column shop: 'Total'"),
    ],
    ids=range(6),
)
def test_a_table_that_would_give_a_meaningless_score_is_refused(read, text, message):
    with pytest.raises(mlcore.InputError, match=message):
        read(text)


def test_spellings_that_differ_only_in_case_are_noted(read):
    (note,) = read(csv(sex=["male", "Male", "female"])).notes
    assert "'Male' and 'male'" in note


def test_a_test_file_is_matched_by_name_and_changes_no_decision(read):
    alone = read(csv(hue=["red", "green"], code=["01", "x"]))
    Path("test.csv").write_text("y;code;hue;size;extra\nb;01;blue;0,5;9\nc;01;red;1,5;9\n")
    data = read(None, test_path="test.csv")
    np.testing.assert_array_equal(data.X, [*alone.X, [0.5, 2, 0], [1.5, 1, 0]])
    assert data.schema.categories["hue"] == ("green", "red", "blue")
    assert data.rows[data.is_test].tolist() == [40, 41]
    assert data.labels(data.y[-2:]).tolist() == ["b", "c"]


@pytest.mark.parametrize(
    ("test", "message"),
    [("size\n1\n", "lacks the column y"), ("size,y\nbig,a\n", "test.csv, row 2, column size")],
)
def test_a_test_file_that_does_not_fit_is_refused(read, test, message):
    Path("test.csv").write_text(test)
    with pytest.raises(mlcore.InputError, match=message):
        read(csv(), test_path="test.csv")


def test_a_frame_gets_the_decisions_of_a_file_and_is_left_alone(read):
    frame = table(id=[1, 2], hue=["r", None, "g"], n=[1, None, 3])
    frame.index = frame.index[::-1]
    before = frame.copy()
    from_file, data = read(frame.to_csv(index=False)), frame_dataset(frame.convert_dtypes())
    np.testing.assert_array_equal(data.X, from_file.X)
    assert data.decisions[1:] == from_file.decisions[1:]
    pd.testing.assert_frame_equal(frame, before)


def test_a_frames_target_may_be_given_as_values():
    frame = table()
    for inputs, target in [(frame, frame.y), (frame[["size"]], list(frame.y)), (frame, 1)]:
        data = frame_dataset(inputs, target)
        assert (data.schema.columns, data.y[:2].tolist()) == (("size",), [0, 1])
    with pytest.raises(mlcore.InputError, match="another order"):
        frame_dataset(frame[["size"]], frame.y[::-1])
    with pytest.raises(mlcore.InputError, match="each of 40 rows"):
        frame_dataset(frame, ["a", "b"])


def test_a_frames_decisions_can_be_overridden():
    frame = table(hue=["r", "g"])
    data = frame_dataset(pd.concat([frame, frame]), drop=["hue"], deduplicate=True)
    assert (len(data), data.schema.columns) == (ROWS, ("size",))


@pytest.mark.parametrize("odd", [200, 256, -1, 0.5, np.nan])
def test_a_wide_table_is_held_in_bytes_only_when_that_loses_nothing(odd):
    X = np.random.default_rng(0).integers(0, 256, (ROWS, 300)).astype(type(odd))
    X[-1, -1] = odd
    data = frame_dataset(pd.DataFrame(X), table().y)
    np.testing.assert_array_equal(data.X, X)
    assert (data.X.dtype == np.uint8) == (odd == 200)
