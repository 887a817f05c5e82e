"""Dates, free text and numbers with a unit."""

import io
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

import mlcore
from mlcore.tables.decisions import without_advice
from mlcore.tables.frames import frame_dataset
from mlcore.tables.options import FileOptions
from mlcore.tables.unlabelled import read_new_rows

ROWS = 40
TIMES = pd.Series(
    pd.Timestamp("1999-01-01")
    + pd.to_timedelta(np.random.default_rng(0).integers(0, 13_000_000, ROWS), "min")
)
DAYS = TIMES.dt.normalize()
WORDS = ["the", "parcel", "came", "late", "and", "was", "broken", "fine", "very", "good"]
REVIEWS = [" ".join(np.random.default_rng(row).choice(WORDS, 6)) for row in range(ROWS)]


def frame(**columns):
    columns = {"size": np.sin(range(ROWS)), **columns}
    columns["y"] = columns.pop("y", ["a", "b"])
    return pd.DataFrame({name: (list(cells) * ROWS)[:ROWS] for name, cells in columns.items()})


def csv(**columns):
    return frame(**columns).to_csv(index=False)


def days(times):
    return [time.timestamp() / 86_400 for time in times]


def new(data, rows, **options):
    return read_new_rows(rows, data.schema, FileOptions(**options))


@pytest.mark.parametrize(
    "layout",
    [
        *("%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d.%m.%y", "%m/%d/%y"),
        *("%d %B %Y", "%b %d, %Y", "%d-%b-%y", "%d%b%Y", "%A, %B %dth, %Y", "%Y%m%d"),
        *("%Y-%m-%d %H:%M", "%Y-%m-%dT%H:%M:%S.%fZ", "%m/%d/%Y %I:%M %p", "%d.%m.%Y, %H:%M:%S"),
        *("%a, %d %b %Y %H:%M:%S GMT", "%Y-%m-%d %H:%M:%S UTC"),
    ],
)
def test_every_spelling_of_a_date_gives_the_same_days(read, layout):
    times = TIMES if "%M" in layout else DAYS
    text = csv(date=times.dt.strftime(layout))
    Path("new.csv").write_text(text)
    data = read(text)
    assert data.schema.dates == ("date",)
    assert data.X[:, 1].tolist() == days(times)
    assert new(frame_dataset(frame(date=times)), "new.csv").X[:, 1].tolist() == days(times)


@pytest.mark.parametrize("name", ["t.parquet", "t.csv", "t.json", "t.xlsx", "mail.csv"])
def test_an_instant_is_the_same_in_every_format_and_time_zone(read, name):
    zoned = frame(date=TIMES.dt.tz_localize("UTC").dt.tz_convert("America/St_Johns"))
    zoned.to_parquet("t.parquet")
    zoned.to_csv("t.csv", index=False)
    zoned.to_csv("mail.csv", index=False, date_format="%d %b %Y %H:%M %z")
    zoned.to_json("t.json", orient="records", date_format="iso")
    frame(date=TIMES).to_excel("t.xlsx", index=False)
    assert read(None, name).X[:, 1].tolist() == frame_dataset(zoned).X[:, 1].tolist() == days(TIMES)


@pytest.mark.parametrize("number", [43_893, 20_200_303, 1_583_193_600, 1_583_193_600_000])
def test_numbers_can_be_declared_dates(read, number):
    assert read(csv(at=[number]), dates=["at"]).X[0, 1] == days([pd.Timestamp("2020-03-03")])[0]
    assert read(csv(start_date=[number], updates=[number])).schema.dates == ("start_date",)


@pytest.mark.parametrize("layout", ["{0} Q{1}", "{0}Q{1}", "{0}-Q{1}", "Q{1} {0}"])
def test_a_quarter_is_its_first_day(read, layout):
    quarters = pd.period_range("1998", periods=ROWS, freq="Q")
    data = read(csv(on=[layout.format(each.year, each.quarter) for each in quarters]))
    assert data.X[:, 1].tolist() == days(quarters.start_time)


def test_years_of_two_digits_stay_in_order_or_are_asked_about(read):
    born = pd.to_datetime(["1952-02-29", "1968-11-25", "1969-01-13", "2004-06-30"])
    assert read(csv(born=born.strftime("%d/%m/%y"))).X[:4, 1].tolist() == days(born)
    with pytest.raises(mlcore.InputError, match="'13/01/38' could be in either of two centuries"):
        read(csv(born=["25/11/41", "13/01/38"]))


def test_numbered_answers_are_categories_without_a_note(read):
    data = read(csv(insured=["1. Yes", "2. No"]))
    assert (data.schema.kind("insured"), data.notes) == ("category", ())


def test_an_order_that_the_cells_leave_open_is_asked_for_and_then_remembered(read):
    with pytest.raises(mlcore.InputError, match=r"row 3, column on: '03/04/2020'.*day_first=true"):
        read(csv(on=["01/01/2020", "03/04/2020"]))
    april, march = days(pd.to_datetime(["2020-04-03", "2020-03-04"]))
    data, row = read(None, day_first=True), {"size": 1, "on": "03/04/2020"}
    assert "Dates: on (2020-01-01 to 2020-04-03, day first)" in data.decisions
    assert data.X[1, 1] == new(data, row).X[0, 1] == april
    assert read(None, day_first=False).X[1, 1] == new(data, row, day_first=False).X[0, 1] == march
    with pytest.raises(mlcore.InputError, match="day or the month first"):
        new(frame_dataset(frame(on=DAYS)), row)
    result = mlcore.run("tracking=none", data=frame(on=["03/04/2020"]), day_first=False)
    assert "Dates: on (2020-03-04 to 2020-03-04, month first)" in result.data["decisions"]


@pytest.mark.parametrize(
    ("cell", "message"),
    [("soon", "not a date"), ("30/02/2020", "not a date"), ("12/31/2020", "with the day first")],
)
def test_a_slip_among_dates_is_named_unless_the_column_is_dropped(read, cell, message):
    with pytest.raises(mlcore.InputError, match=f"row 41, column on: '{cell}'.*{message}"):
        read(csv(on=[*DAYS.dt.strftime("%d/%m/%Y")[:-1], cell]))
    assert read(None, drop=["on"]).unused["on"][-1] == cell


def test_a_date_may_have_gaps_and_a_dropped_one_can_still_order_rows(read):
    assert np.isnan(read(csv(on=["2020-01-05", "", "NA"])).X[:3, 1]).tolist() == [0, 1, 1]
    data = read(csv(on=DAYS.dt.strftime("%d/%m/%Y"), user_id=[1, 2]), drop=["on"])
    np.testing.assert_array_equal(data.unused["on"], DAYS)
    assert data.ids == ("user_id",)


@pytest.mark.parametrize(
    "cells",
    [
        *(["1.2.10", "1.3.11"], ["10-19", "20-29"], ["may", "jun"], ["3415-1", "3416-2"]),
        *(["1st", "2nd"], ["4th", "5th"], ["1A", "2A"], ["1980s", "1990s"], ["2 kg", "heavy"]),
    ],
)
def test_codes_are_neither_dates_nor_amounts(read, cells):
    assert read(csv(code=cells)).schema.kind("code") == "category"


def test_sentences_are_text_while_names_are_left_out_and_many_categories_kept(read):
    people = [f"Smith{row}, Mr. Owen Harris" for row in range(ROWS)]
    data = read(csv(review=REVIEWS, who=people, job=[f"Head of Unit {n}" for n in range(19)]))
    assert (data.schema.texts, list(data.unused)) == (("review",), ["who"])
    assert data.column("review").tolist() == REVIEWS
    assert data.schema.kind("job") == "category"
    assert read(None, text=["who"]).schema.texts == ("review", "who")
    rows = new(data, {"size": 1, "review": "never seen", "job": "Head of Unit 1"})
    assert (rows.categories["review"][int(rows.X[0, 1])], rows.notes) == ("never seen", [])


def test_empty_lists_turn_the_new_kinds_off(read):
    text = csv(on=["2020-01-05", "2021-01-05"], review=REVIEWS, engine=["998 CC", "1197 CC"])
    data = read(text, dates=[], text=[], units=[])
    assert (list(data.schema.categories), list(data.unused)) == (["on", "engine"], ["review"])


def test_numbers_with_one_unit_are_numbers_in_training_and_after(read):
    data = read(csv(engine=["998 CC", "1197.5CC", "null CC", ""]))
    np.testing.assert_array_equal(data.X[:4, 1], [998, 1197.5, np.nan, np.nan])
    assert "Numbers: size, engine (in CC)" in data.decisions
    assert new(data, {"size": [1, 1], "engine": ["5 CC", "6"]}).X[:, 1].tolist() == [5, 6]
    with pytest.raises(mlcore.InputError, match=r"'1\.2 L' is not a number"):
        new(data, {"size": 1, "engine": "1.2 L"})
    assert read(csv(y=[f"{n}.5 lakh" for n in range(ROWS)])).y[:2].tolist() == [0.5, 1.5]
    assert read(csv(stay=["1 day", "1 200 days"])).X[:2, 1].tolist() == [1, 1200]
    assert "mixes the units kg, lb" in read(csv(mass=["1 kg", "2 lb"])).notes[0]


@pytest.mark.parametrize(
    ("trained", "given", "message"), [("$5", "€5", "was in \\$"), ("0.5", "50%", "40 or 0.4")]
)
def test_another_unit_than_in_training_is_refused(read, trained, given, message):
    with pytest.raises(mlcore.InputError, match=message):
        new(read(csv(cost=[trained])), {"size": 1, "cost": given})


@pytest.mark.parametrize("written", ["USD {:,}", "EUR{}", "Rs. {}", "R$ {}", "{} CHF"])
def test_a_currency_may_stand_before_its_amount(read, written):
    data = read(csv(cost=[written.format(n) for n in (5, 1200.5)]))
    assert data.X[:2, 1].tolist() == [5, 1200.5]
    assert new(data, {"size": 1, "cost": written.format(7)}).X[0, 1] == 7
    with pytest.raises(mlcore.InputError, match="is not a number"):
        new(data, {"size": 1, "cost": "GBP 7"})
    assert read(csv(place=["Room 5", "Room 7"])).schema.kind("place") == "category"


SINCE_MIDNIGHT = TIMES - DAYS
HOURS = (SINCE_MIDNIGHT / pd.Timedelta(hours=1)).tolist()


@pytest.mark.parametrize("layout", ["%H:%M", "%H:%M:%S", "%I:%M %p", "%I:%M:%S%p", "%Hh %Mm"])
def test_every_spelling_of_a_time_gives_the_same_hours(read, layout):
    cells = TIMES.dt.strftime(layout).tolist()
    data = read(csv(at=[*cells[:-1], "NA"]))
    assert data.X[:, 1] == pytest.approx([*HOURS[:-1], np.nan], nan_ok=True)
    given = {"size": 1, "at": ["5:30 PM", "17:30:00", "17.5"]}
    assert new(data, given).X[:, 1].tolist() == [17.5] * 3
    assert read(csv(y=cells)).y == pytest.approx(HOURS)


@pytest.mark.parametrize("name", ["data.csv", "data.parquet", "data.xlsx"])
def test_times_and_durations_keep_their_length_in_every_format(read, name):
    table = frame(at=TIMES.dt.time, took=SINCE_MIDNIGHT * 3)
    if name.endswith("xlsx"):
        book = openpyxl.Workbook()
        for row in [list(table), *table.itertuples(index=False)]:
            book.active.append(row)
        book.save(name)
    else:
        getattr(table, f"to_{Path(name).suffix[1:]}")(name, index=False)
    for data in (read(None, name), frame_dataset(table)):
        assert data.X[:, 1:] == pytest.approx(np.outer(HOURS, [1, 3]))


def test_times_that_recur_are_categories_unless_they_are_said_to_be_amounts(read):
    assert read(csv(shift=["06:00", "14:30"])).schema.kind("shift") == "category"
    assert read(None, units=["shift"]).X[:2, 1].tolist() == [6, 14.5]


def test_minutes_and_seconds_are_never_taken_for_hours_beside_real_hours(read):
    short, long = [f"{n}:30" for n in range(ROWS)], [f"1:{n:02}:10" for n in range(ROWS)]
    assert "mixes the units h:mm, h:mm:ss" in read(csv(took=short[:20] + long[:20])).notes[0]
    for trained, given in ((short, long), (long, short)):
        with pytest.raises(mlcore.InputError, match="is not written as h:mm"):
            new(read(csv(took=trained)), {"size": 1, "took": given[0]})


def test_every_kind_is_predicted_alike_from_another_spelling(cli):
    y = days(DAYS) + np.arange(ROWS) * 300 + [900 * review.count("late") for review in REVIEWS]
    table = frame(on=DAYS, review=REVIEWS, engine=[f"{n * n} CC" for n in range(ROWS)], y=y)
    result = mlcore.run("tracking=none", "save=true", "evaluator=resub", data=table)
    expected = result.predictions.predicted[::-1]
    other = table[::-1].assign(on=DAYS.dt.strftime("%d %b %Y"), engine=table.engine.str[:-3])
    other.to_csv("new.csv", index=False)
    printed = pd.read_csv(io.StringIO(cli("predict", result.id, "new.csv").stdout))
    assert printed.predicted.to_numpy() == pytest.approx(expected)
    assert len(mlcore.predict(result, other[:1].assign(on=np.nan, review=None, engine=None))) == 1


@pytest.mark.parametrize("word", ["NA", "None", ""])
def test_a_missing_category_is_predicted_alike_from_a_file_and_from_pandas(word):
    table = frame(alley=["paved", "paved", "gravel", word], y=[1.5, 1.5, 20.5, 300.5])
    table.to_csv("data.csv", index=False)
    table.replace(word, "N/A").to_csv("other.csv", index=False)
    for source in ({"dataset": "table", "path": "data.csv"}, {"data": pd.read_csv("data.csv")}):
        result = mlcore.run("tracking=none", "save=true", "model=tree", **source)
        for rows in ("data.csv", "other.csv", pd.read_csv("data.csv")):
            assert mlcore.predict(result, rows).tolist() == table.y.tolist()


def test_a_gap_stays_apart_from_a_category_that_training_had_beside_gaps(read):
    data = read(csv(country=["NA", "ZA", ""]))
    codes = new(data, {"size": 1, "country": ["NA", None]}).X[:, 1]
    np.testing.assert_array_equal(codes, [0, np.nan])


@pytest.mark.parametrize(("decimal", "amount"), [(".", 1200), (",", 1.2)])
def test_a_dataframes_comma_is_asked_about_and_can_be_settled(decimal, amount):
    table = frame(y=[f"${n},200" for n in range(1, ROWS + 1)])
    with pytest.raises(mlcore.InputError, match="Give decimal="):
        mlcore.run("tracking=none", data=table)
    settings = ("tracking=none", "evaluator=resub", "task=regression", f"decimal={decimal}")
    assert mlcore.run(*settings, data=table).predictions.actual[0] == amount


def test_inputs_leaves_out_every_other_column(read):
    data = read(csv(user_id=[1, 2], n=[1, "oops", 2.5]), inputs=["user_id"])
    assert (data.schema.columns, list(data.unused)) == (("user_id",), ["size", "n"])
    with pytest.raises(mlcore.InputError, match="y is the target"):
        read(None, inputs=["size", "y"])


def test_kept_columns_come_as_given(read):
    data = read(csv(id=["007", "010"]))
    assert read_new_rows("data.csv", data.schema, FileOptions(), keep=["id"]).kept["id"][0] == "007"


@pytest.mark.parametrize(
    ("labels", "of_file", "of_frame"),
    [([0, 1], "int", "int"), (["0", "1"], "int", "text"), ([True, False], "bool", "bool")],
)
def test_the_type_of_the_labels_is_recorded(read, labels, of_file, of_frame):
    assert read(csv(y=labels)).schema.label_type == of_file
    assert frame_dataset(frame(y=labels).astype({"y": "category"})).schema.label_type == of_frame


def test_a_page_gets_the_decisions_without_advice(read):
    lines = [*read(csv()).decisions[1:], "Target: y, numbers (target=, task=)"]
    assert without_advice(lines) == ["Target: y, 2 classes", "Numbers: size", "Target: y, numbers"]


def test_digits_with_zeros_in_front_are_codes_unless_they_are_short_or_said_to_be_amounts(read):
    text = csv(postcode=["01067", "80331", "10115"], month=["01", "11"])
    data = read(text)
    assert data.schema.categories == {"postcode": ("01067", "10115", "80331")}
    assert pytest.approx(data.X) == new(data, pd.read_csv(io.StringIO(text))).X
    assert read(text, units=["postcode"]).schema.kind("postcode") == "number"


def test_a_named_index_orders_and_groups_rows_as_a_column_would():
    table = frame(patient_id=np.arange(ROWS) // 3, day=DAYS)
    indexed = table.set_index(["patient_id", "day"])
    ours, expected = (
        frame_dataset(indexed, drop_rows=[1]),
        frame_dataset(table, drop=["day"], drop_rows=[1]),
    )
    assert ours.ids == expected.ids == ("patient_id",)
    assert ours.schema.columns == ("size",)
    for name in ("patient_id", "day"):
        np.testing.assert_array_equal(ours.column(name), expected.column(name), strict=True)
