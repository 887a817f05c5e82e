import csv
import gzip
import io
from pathlib import Path

import numpy as np
import pytest

import mlcore

WORDS = ["red", "green", "Île", "NA", "o'clock", "a,b", "x;y", "two words", 'say "hi"', "50%-off"]
LABELS = ["yes", "no", "01", "NA", "<=50K", ">50K", "=1+1", "${x}", "[red]", "<b>", "größer"]


def random_table(random):
    """Columns of numbers with gaps and of words, and then labels."""
    rows = random.integers(12, 60)
    columns = [np.round(random.normal(0, 50, rows), 2)]
    for kind in random.choice(["whole", "exact", "words"], random.integers(1, 6)):
        if kind == "words":
            columns.append(np.resize(random.choice(WORDS, 3, replace=False), rows))
        else:
            values = random.normal(0, 1000, rows)
            values = np.round(values) if kind == "whole" else values
            columns.append(np.where(random.random(rows) < 0.1, np.nan, values))
    return [*columns, np.resize(random.choice(LABELS, 3, replace=False), rows)]


def write_in_random_dialect(random, columns):
    sep = str(random.choice([",", ";", "\t", "|", " "]))
    decimal = random.choice([".", ","]) if sep in ";\t" else "."
    gap = random.choice(["?", "NA", "nan"] if sep == " " else ["", "?", "NA", "null"])
    padding = " " * random.integers(0, 3)
    quoting = random.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL], p=[0.8, 0.2])

    def cell(value):
        if not isinstance(value, str):
            text = gap if np.isnan(value) else repr(float(value)).removesuffix(".0")
            value = text.replace(".", decimal)
        out = io.StringIO()
        csv.writer(out, delimiter=sep, quoting=int(quoting), lineterminator="").writerow([value])
        return out.getvalue() if value else ""

    rows = list(zip(*columns, strict=True))
    if has_header := random.random() < 0.6:
        rows.insert(0, [f"col_{i}" for i in range(len(columns))])
    lines = [(sep + padding).join(map(cell, row)) for row in rows]
    for _ in range(random.integers(0, 3)):
        blank = random.choice(["", "  ", sep * (len(columns) - 1)])
        lines.insert(random.integers(0, len(lines) + 1), blank)
    if has_header and random.random() < 0.4:
        lines[:0] = ["Measurements" if sep == " " else "Field trip, spring", ""]
    end = str(random.choice(["\n", "\r\n", "\r", "\r\r\n"]))
    encoding = random.choice(["utf-8", "utf-8-sig", "cp1252", "utf-16"])
    content = (end.join(lines) + end * random.integers(0, 2)).encode(encoding)
    return (gzip.compress(content), "t.txt.gz") if random.random() < 0.2 else (content, "t.txt")


@pytest.mark.parametrize("seed", range(150))
def test_a_table_in_a_random_dialect_reads_back_exactly(read, seed):
    random = np.random.default_rng(seed)
    *inputs, labels = columns = random_table(random)
    data = read(*write_in_random_dialect(random, columns))
    assert data.labels(data.y).tolist() == labels.tolist()
    for name, found, written in zip(data.schema.columns, data.X.T, inputs, strict=True):
        if name in data.schema.categories:
            found = np.array(data.schema.categories[name])[found.astype(int)]
        np.testing.assert_array_equal(found, written)


CLEAN = "a,b,kind\n1.5,2000,x\n2.5,3100,y\n0.5,1200,x\n"


@pytest.mark.parametrize(
    "text",
    [
        "a,b,kind,\n1.5,2000,x,\n2.5,3100,y,\n0.5,1200,x,\n",
        "a,b,kind\n1.5,2000,x,\n2.5,3100,y,\n0.5,1200,x,\n",
        "a,b,kind,\n1.5,2000,x\n2.5,3100,y\n0.5,1200,x\n",
        "sep=;\na;b;kind\n1,5;2.000;x\n2,5;3.100;y\n0,5;1.200;x\n",
        'a,b,kind\n"1,5",2 000,x\n"2,5",3 100,y\n"0,5",1 200,x\n',
        'a,b,kind\n1.5%,"$2,000",x\n2.5%,"$3,100",y\n0.5%,"$1,200",x\n',
        "Report,,\nExported,2024,\n,,\n" + CLEAN,
        "# made by a script\n# on Monday\n" + CLEAN,
        "A title of five words\n  a     b  kind \n1.5  2000  x\n2.5  3100  y\n 0.5 1200  x  \n",
        "Harvest of 2024\na b kind\n1.5 2000 x\n2.5 3100 y\n0.5 1200 x\n",
        "a , b , kind\n1.5 , 2000 , x\n2.5 , 3100 , y \n0.5 , 1200 , x\n",
        "'a','b','kind'\n1.5,2000,'x'\n2.5,3100,'y'\n0.5,1200,'x'\n",
    ],
)
def test_an_ordinary_other_way_to_save_gives_the_clean_result(read, text):
    clean, data = read(CLEAN), read(text)
    assert data.X.tolist() == clean.X.tolist() == [[1.5, 2000], [2.5, 3100], [0.5, 1200]]
    assert (data.schema.columns, data.schema.classes) == (("a", "b"), ("x", "y"))


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("1,2,3,a\n5,1,2,b\n7,7,1,a\n4,0,1,b\n", ("x0", "x1", "x2")),
        ("0,1,2\n5.5,1,0\n7,7,1\n4,0,1\n", ("0", "1")),
        ("2019,2020,kind\n5,1,b\n7,7,a\n4,0,b\n1,1,a\n", ("2019", "2020")),
        ("red,big,y\nblue,big,n\nred,small,y\nblue,big,n\n", ("x0", "x1")),
        ("hue,size,y\nblue,big,n\nred,small,y\nblue,big,n\nred,big,y\n", ("hue", "size")),
        (",,rare\n5,1,b\n7,7,a\n4,0,b\n", ("x0", "x1")),
        ("?,?,a\n5,1,b\n7,7,a\n4,0,b\n", ("x0", "x1")),
        ("5,3,rare\n5,1,b\n7,7,a\n4,0,b\n1,9,a\n", ("x0", "x1")),
        ("a,a,,y\n5,1,2,b\n7,7,1,a\n", ("a", "a.1", "x2")),
    ],
)
def test_a_header_is_told_from_a_first_row(read, text, columns):
    assert read(text).schema.columns == columns


@pytest.mark.parametrize("row", [1, 2, 30, 4000])
@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("1.5,2", "row {} has 2 cells instead of 3: it ends before column x2"),
        ("1.5,2,x,9", "row {} has 4 cells instead of 3: it runs past the last column, x2"),
        ("1.5,2,x,", "row {} has 4 cells"),
        ("1.5,oops,x", "row {}, column x1: 'oops' is not a number"),
        ("1.5,inf,x", "row {}, column x1: 'inf' is infinite"),
    ],
)
def test_a_bad_row_is_named_wherever_it_is(read, row, line, message):
    lines = [f"{i / 7},{i % 13},{'xy'[i % 2]}" for i in range(4000)]
    lines[row - 1] = line
    with pytest.raises(mlcore.InputError, match=message.format(row)):
        read("\n".join(lines))


def test_a_row_number_counts_titles_and_blank_rows(read):
    with pytest.raises(mlcore.InputError, match="row 8, column b"):
        read("Title\n\na,b,y\n1,2,x\n,,\n\n3,4,y\n5,six,x\n7,8,y\n")


def test_an_accent_far_down_still_decides_the_encoding(read):
    text = "a,y\n" + "1.5,no\n" * 50_000 + "2.5,sí\n"
    for encoding in ("cp1252", "utf-8"):
        assert read(text.encode(encoding)).schema.classes == ("no", "sí")


def test_text_that_starts_far_down_keeps_its_spelling(read):
    data = read("code,y\n" + "01,a\n02,b\n" * 2000 + "A1,a\nB2,b\n" * 500)
    assert data.schema.categories == {"code": ("01", "02", "A1", "B2")}


def test_a_comma_that_could_mean_either_is_refused_until_told(read):
    text = "a\ty\n1,234\tx\n2,500\ty\n"
    with pytest.raises(mlcore.InputError, match="row 2, column a: '1,234' could be thousands"):
        read(text)
    assert read(text, decimal=".").X.ravel().tolist() == [1234, 2500]
    assert read(text, decimal=",").X.ravel().tolist() == [1.234, 2.5]


def test_each_decision_about_the_file_can_be_overridden(read):
    content = "a:b:c\n10:20:30\n1:2:кот\n3:4:пёс\n".encode("cp1251")
    data = read(content, sep=":", skip=1, header=True, encoding="cp1251")
    assert (data.schema.columns, data.schema.classes) == (("10", "20"), ("кот", "пёс"))
    assert len(read("a,b\nc,d\nc,b\n", header=False)) == 3


@pytest.mark.parametrize(
    ("content", "name", "options", "message"),
    [
        ("", "t.csv", {}, "no rows"),
        ("a,b\n", "t.csv", {}, "no rows"),
        ("a\n1\n2\n", "t.csv", {}, "no input column"),
        ('a,b\n1,x\n2,"y\n3,x\n', "t.csv", {}, "row 3: a quote"),
        (bytes(range(256)), "t.csv", {}, "text"),
        (gzip.compress(CLEAN.encode())[:-9], "t.csv.gz", {}, "cannot be read"),
        ("1,5 2,5 a\n3,5 4,25 b\n5,5 6,1 a\n", "t.csv", {}, "Give sep=space"),
        (CLEAN, "t.csv", {"encoding": "klingon"}, "encoding=klingon"),
        (CLEAN, "t.csv", {"sep": "::"}, "sep=::"),
        (CLEAN, "t.csv", {"target": "knid"}, "Did you mean kind"),
        (None, "absent.csv", {}, "no such file"),
        (None, ".", {}, "is a folder"),
    ],
)
def test_an_unusable_file_gets_a_clear_error(read, content, name, options, message):
    with pytest.raises(mlcore.InputError, match=message):
        read(content, name, **options)


def test_the_command_refuses_a_stray_word_with_status_2(cli):
    Path("t.csv").write_text(CLEAN + "many,5,y\n")
    assert "t.csv, row 5, column a: 'many'" in cli("dataset=table", "path=t.csv", status=2).stderr


@pytest.mark.parametrize(
    "years", [(1991, 1992, 1994), (2020, 2010, 2000), tuple(range(1960, 2021))], ids=len
)
def test_years_name_the_columns_unless_the_rows_below_hold_years_too(read, years):
    def table(rows):
        lines = [["country", *years], *([f"land{n}", *row] for n, row in enumerate(rows))]
        return "".join(",".join(map(str, line)) + "\n" for line in lines)

    growing = [[40_000 + n * n + place for place in range(len(years))] for n in range(30)]
    data = read(table(growing))
    assert (len(data), data.schema.target) == (30, str(years[-1]))
    assert len(read(table([[year - n for year in years] for n in range(30)]))) == 31


@pytest.mark.parametrize("lines", [3, 40, 400])
def test_cells_of_many_lines_do_not_hide_the_separator(read, lines):
    about = "\n".join(["This class includes:", *["- growing of cereals such as:"] * lines])
    rows = [f'{n % 7},"{about} {n}",{n % 2}\n' for n in range(40)]
    data = read("size,about,y\n" + "".join(rows))
    assert (len(data), data.schema.columns) == (40, ("size", "about"))
