"""Each kind of page is printed on A4, and the sheets are read back."""

import re
import shutil
import subprocess
from collections import Counter
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

import mlcore
from browser import Visit, chromium
from conftest import SHARED_DATA, present
from support import run, sweep

pytestmark = pytest.mark.slow
A4_INSIDE_MARGINS = 703
LONG = [f"a_long_label_that_goes_on_and_on_{n}" for n in range(25)]


def study(name, *overrides):
    return "dataset=table", f"path={present(SHARED_DATA / 'studies' / name)}", *overrides


def many_classes():
    X = np.random.default_rng(0).normal(size=(500, 12)) * 1e6
    data = mlcore.make_dataset(X, LONG * 20, columns=LONG[:12])
    return mlcore.report(run(data=data), data=data)


PRICES = ("ames.csv", "target=Sale_Price", "take=500")
CREDIT = ("credit_data.csv", "target=Status", "take=600")
PAGES = {
    "explore a table": lambda: mlcore.explore(*study(*CREDIT[:2]), rows=range(20)).save(),
    "explore images": lambda: mlcore.explore("dataset=digits", rows=[0, 1]).save(),
    "numbers": lambda: mlcore.report(run(*study(*PRICES), "model=ols")),
    "two classes": lambda: mlcore.report(run(*study(*CREDIT), "model=logistic", "C=null")),
    "tree": lambda: mlcore.report(run(*study(*PRICES), "model=tree")),
    "many classes": many_classes,
    "images": lambda: mlcore.report(run("dataset=digits", "k=100")),
    "sweep": lambda: mlcore.report(
        sweep(*study(*CREDIT), "model=knn,logistic,tree", "k=1,3,5", "C=0.1,1", "max_depth=2,3")
    ),
}


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


def printed_words(page):
    """For each sheet, its size and its words with their boxes."""
    page.pdf(path="page.pdf", format="A4")
    program = present(Path(shutil.which("pdftotext") or "/pdftotext-on-PATH"))
    sheets = ElementTree.fromstring(subprocess.check_output([program, "-bbox", "page.pdf", "-"]))
    for sheet in sheets.findall(".//{*}page"):
        ends = ("xMin", "yMin", "xMax", "yMax")
        words = [(word.text, [float(word.get(end)) for end in ends]) for word in sheet]
        yield float(sheet.get("width")), words


def overlap(first, second):
    """The share of the smaller box that the other covers."""
    sides = [min(first[i + 2], second[i + 2]) - max(first[i], second[i]) for i in (0, 1)]
    smaller = min((box[2] - box[0]) * (box[3] - box[1]) for box in (first, second))
    return max(sides[0], 0) * max(sides[1], 0) / (smaller or 1)


@pytest.mark.parametrize("kind", PAGES)
def test_nothing_is_cut_off_or_drawn_over(browser, kind):
    page = Visit(browser, PAGES[kind](), A4_INSIDE_MARGINS).page
    page.emulate_media(media="print")
    assert "leaves out" not in page.inner_text("body")
    too_wide = """all => all.filter(e => e.getBoundingClientRect().right > innerWidth + 1
        || e.scrollWidth > e.clientWidth + 1).map(e => e.innerText)"""
    assert page.eval_on_selector_all("figure, .scrolls, table, td, th, dd, p", too_wide) == []

    on_paper = Counter()
    for sheet_width, words in printed_words(page):
        on_paper.update(text for text, _ in words)
        assert all(0 < box[0] < box[2] < sheet_width for _, box in words)
        assert [(a, b) for (a, p), (b, q) in combinations(words, 2) if overlap(p, q) > 0.4] == []
    cells = " ".join(page.locator("td").all_inner_texts()).split()
    numbers = Counter(word for word in cells if re.fullmatch(r"-?\d[\d.,]*", word))
    assert numbers.total() > 20
    assert numbers - on_paper == Counter()
