import numpy as np
import pytest

import mlcore
from browser import NARROW, WIDE, Visit, chromium
from support import run, sweep

SCRIPT, FORMULA = "<script>alert(1)</script>", "$x^$"
LABELS = [SCRIPT, FORMULA, "_{{ 7*7 }} 猫"]


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


def hostile(shape=(2,)):
    X = np.random.default_rng(0).normal(size=(60, *shape))
    columns = [FORMULA, SCRIPT] if shape == (2,) else None
    return mlcore.make_dataset(X, LABELS * 20, columns=columns, target="<b>\x1b</b>")


PAGES = {
    "explore": lambda: mlcore.explore(data=hostile(), rows=[0, 1]).save(),
    "explore images": lambda: mlcore.explore(data=hostile((4, 4)), rows=[0, 1]).save(),
    "run": lambda: mlcore.report(run(data=hostile(), model="stump"), data=hostile()),
    "sweep": lambda: mlcore.report(sweep(data=hostile(), positive=LABELS, k=[1, 3])),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", PAGES)
def test_a_page_needs_no_network_fits_the_window_and_shows_labels_as_typed(browser, kind):
    file = PAGES[kind]()
    for width in (WIDE, NARROW):
        visit = Visit(browser, file, width)
        assert visit.requests == [file.as_uri()]
        assert visit.complaints == []
        assert visit.page.locator("script").count() == 0
        assert all(label in visit.text for label in LABELS)
        assert FORMULA in visit.plot_texts
        assert visit.broken_images == 0
        assert not visit.scrolls_sideways


def test_the_users_matplotlib_settings_neither_apply_nor_change():
    import matplotlib

    exploration = mlcore.explore("dataset=line")
    plain = exploration.save().read_text()
    with matplotlib.rc_context({"text.usetex": True, "font.size": 30}):
        assert exploration.save().read_text() == plain
        assert matplotlib.rcParams["font.size"] == 30
