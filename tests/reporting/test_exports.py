"""A comparison for a paper or a spreadsheet."""

import csv
import io
import shutil
import subprocess
from pathlib import Path

from markdown_it import MarkdownIt

import mlcore
from conftest import present
from mlcore.pages.blocks import Page, Table
from mlcore.pages.documents import as_latex, as_markdown
from mlcore.views.comparison import describe_comparison
from support import run, sweep

LABELS = ["50%_a&b", r"\input{x}", "[a]", "*b*", "#$^~", '<"|">', "a--b", "_c_", "é"]


def page_of(labels):
    table = Table(labels[0], ["label", "x"], [[label, "1"] for label in labels])
    return Page("", "", [], {"": [table, f"Best: {labels[0]}"]})


def compiled(body):
    program = present(Path(shutil.which("pdflatex") or "/pdflatex-on-PATH"))
    paper = rf"\documentclass{{article}}\begin{{document}}{body}" + "\n\\end{document}"
    Path("paper.tex").write_text(paper, encoding="utf-8")
    done = subprocess.run([program, "-halt-on-error", "paper.tex"], capture_output=True, input=b"")
    assert done.returncode == 0, done.stdout.decode(errors="replace")
    return subprocess.check_output(["pdftotext", "-layout", "paper.pdf", "-"], text=True)


def test_latex_compiles_and_shows_labels_as_typed():
    words = compiled(as_latex(page_of(LABELS))).split()
    assert [label for label in LABELS[:-1] if label not in words] == []
    assert words.count(LABELS[0]) == 3


def test_markdown_shows_labels_as_typed():
    tokens = MarkdownIt().enable("table").parse(as_markdown(page_of(LABELS)))
    inline = [token.children for token in tokens if token.type == "inline"]
    assert {child.type for children in inline for child in children} == {"text"}
    assert [children[0].content for children in inline[3:-1:2]] == LABELS


def test_a_real_comparison_compiles_with_its_files_name_and_its_scores():
    rows = (f"{row % 7},{'ab'[row % 7 > 3]}" for row in range(60))
    Path("50%_a&b.csv").write_text("\n".join(["x,y", *rows]))
    results = sweep(dataset="table", path=Path("50%_a&b.csv"), model=["knn", "baseline"])
    text = compiled(describe_comparison(mlcore.compare(results), "latex"))
    assert "50%_a&b.csv" in text
    assert all(f"{result.score:.4f}" in text for result in results)


def test_csv_has_every_digit_and_no_formula():
    rules = ["=x0 > 3 -> 1; 0", "=x0 > 1 -> 1; 0"]
    gaussians = mlcore.component("dataset", "gaussians")
    data = mlcore.make_dataset(gaussians.X, gaussians.y, columns=["=x0", "x1"])
    comparison = mlcore.compare([run(data=data, model="rule", rules=rule) for rule in rules])
    rows = list(csv.DictReader(io.StringIO(describe_comparison(comparison, "csv"))))
    assert {row["rules"] for row in rows} == {f"'{rule}" for rule in rules}
    for row, standing in zip(rows, comparison.standings, strict=True):
        figures = [float(row[key]) for key in ("accuracy", "interval_low", "interval_high")]
        assert figures == [standing.result.score, *standing.interval]
        assert (row["id"], row["verdict"]) == (standing.result.id, standing.verdict)


def test_several_datasets_get_a_row_each_with_mean_ranks_and_tests(cli):
    results = sweep("dataset=iris,wine", "seed=0,1,2", "model=baseline,knn,stump")
    *rows, ranks = csv.DictReader(io.StringIO(cli("compare", "output=csv").stdout))
    assert [float(row["model=knn"]) for row in rows] == [result.score for result in results[1::3]]
    assert (ranks["dataset"], ranks["model=baseline"]) == ("mean rank", "3.0")
    paper = compiled(cli("compare", "output=latex").stdout)
    page = mlcore.report(results).read_text()
    for text in (paper, page):
        assert all(row["dataset"].removeprefix("dataset=") in text for row in rows)
        assert all(words in text for words in ["mean rank", "Friedman", "Wilcoxon"])
