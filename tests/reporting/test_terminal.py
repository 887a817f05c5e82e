"""What a run and a sweep print."""

from mlcore.pages.text import as_text
from mlcore.views.run import run_view
from support import run


def printed(*overrides, **values):
    return as_text(run_view(run(*overrides, **values)))


def line(text, start):
    (found,) = (each for each in text.splitlines() if each.startswith(start))
    return found


def test_the_header_has_no_untuned_value_and_a_tuned_null_is_shown():
    tree = ["model=sklearn", "estimator=DecisionTreeClassifier"]
    text = printed(*tree, "params.max_depth=7", "tune.params.min_samples_leaf=[1,2]")
    assert "params.max_depth=7" in line(text, "model")
    text = printed("model=forest", "params.n_estimators=3", "tune.params.max_features=[null]")
    assert "max_features" not in line(text, "model")
    assert line(text, "Chosen").endswith("max_features=null")
