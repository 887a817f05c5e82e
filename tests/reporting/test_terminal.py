"""What a run and a sweep print."""

import numpy as np

from mlcore.pages.text import as_text
from mlcore.views.run import run_view
from mlcore.views.sweep import describe_sweep
from support import run, sweep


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


def test_jobs_that_differ_only_in_their_labels_say_so_and_show_what_they_learned():
    text = describe_sweep(sweep("experiment=iris_stumps", "evaluator=resub"))
    assert "Each job predicts different labels" in text
    assert "virginica if petal_width > 1.7" in line(text, "2 ")


def test_a_sweep_of_models_ranks_the_families_with_their_time():
    results = sweep("model=baseline,knn,logistic", "k=99,5", "C=0.001")
    families = describe_sweep(results).partition("Each model, best first")[2].splitlines()[3:6]
    assert [family.split()[0] for family in families] == ["knn", "logistic", "baseline"]
    seconds = results[1].seconds + results[2].seconds
    assert families[0].split()[1] == "k=5"
    assert families[0].split()[-4:] == ["2", f"{seconds:.2f}", "*", "best"]


def test_a_rare_class_gets_its_own_metrics_and_is_named_with_the_threshold():
    x = np.random.default_rng(0).normal(size=400)
    data = x[:, None], np.where(x + np.arange(400) % 2 > 2, "ill", "well")
    text = printed(data=data, model="logistic", decision_threshold="auto")
    assert line(text, "positive").endswith("target = ill")
    assert "roc_auc, since always guessing well" in line(text, "ranked by")
    assert line(text, "Chosen").startswith("Chosen in 1 split: decision_threshold=0.")
    assert "95% interval" in line(text, "sensitivity")
    assert "kappa" not in text
    assert "Effects towards target = ill" in text
    assert "odds ratio" in line(text, "column")


def test_effects_are_printed_as_published(shared_data):
    path = shared_data / "studies" / "insurance.csv"
    text = printed("dataset=table", "model=ols", "evaluator=resub", path=path)
    assert line(text, "age").split()[:3] == ["age", "256.86", "11.899"]
    assert line(text, "smoker=yes").split()[:3] == ["smoker=yes", "23,849", "413.15"]
    assert "region=northeast" in line(text, "Categories are measured against")


def test_the_run_says_that_it_scaled_and_which_columns_were_kept():
    text = printed("dataset=wine", "features=kbest", "n_columns=2")
    assert "scaled" in line(text, "features")
    assert "flavanoids" in line(text, "Kept 2 of 13")


def test_a_tree_says_when_its_values_are_logarithms():
    result = run("dataset=diabetes", "model=tree", "max_depth=1", "log_target=true")
    assert f"Learned, for the logarithm of {result.data['target']}" in result._repr_html_()
