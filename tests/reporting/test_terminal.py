"""What a run and a sweep print."""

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
