"""The models, feature steps and their mistakes, inside real experiments."""

import pytest

import mlcore


def run(*overrides):
    return mlcore.run(*overrides, "tracking=none")


def test_written_rules_see_a_table_s_categories_and_gaps(cli, tmp_path):
    rows = ["north,1,a", "north,5,b", "south,1,b", ",1,b", "north,,b"] * 4
    (tmp_path / "sites.csv").write_text("\n".join(["side,soil depth,kind", *rows]))
    rules = "rules=side != south and soil depth < 3 -> a; b"
    table = ("dataset=table", "path=sites.csv", "target=kind")
    [result] = cli.json(*table, "model=rule", rules, "evaluator=loo", "tracking=none")
    assert result["metrics"]["accuracy"] == 1


@pytest.mark.parametrize(
    ("model", "dataset", "metric", "least"),
    [
        ("logistic", "wine", "accuracy", 0.95),
        ("tree", "iris", "accuracy", 0.9),
        ("forest", "iris", "accuracy", 0.9),
        ("boosting", "iris", "accuracy", 0.9),
        ("tree", "line", "r2", 0.8),
        ("forest", "line", "r2", 0.8),
        ("boosting", "diabetes", "r2", 0.1),
    ],
)
def test_each_named_variant_learns_its_tasks(model, dataset, metric, least):
    assert run(f"model={model}", f"dataset={dataset}").metrics[metric] > least


def test_estimator_params_can_be_swept():
    overrides = ("model=sklearn", "estimator=DecisionTree", "params.max_depth=1,2")
    results = mlcore.sweep(*overrides, "evaluator=resub", "tracking=none")
    assert [round(150 * result.metrics["accuracy"]) for result in results] == [100, 144]


@pytest.mark.parametrize(
    ("dataset", "model", "chosen"),
    [
        ("wine", "knn", "standard"),
        ("wine", "logistic", "standard"),
        ("wine", "stump", "raw"),
        ("iris", "knn", "raw"),
    ],
)
def test_auto_scales_only_mixed_units_for_a_model_that_needs_it(dataset, model, chosen):
    assert run(f"dataset={dataset}", f"model={model}").config["features"]["name"] == chosen


def test_a_model_names_the_columns_that_a_chain_puts_out():
    steps = "steps=[standard,{name:pca,n_components:2}]"
    assert run("features=chain", steps, "model=rule").learned["column"] == "pca0"


def test_ols_notes_reach_the_result():
    result = run("dataset=diabetes", "model=ols", "take=8")
    assert any("minimum-norm" in note for note in result.notes)


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        (["model=ols"], "needs a target of numbers"),
        (["features=rowcol"], "needs images"),
        (["features=pca", "n_components=9"], "at most 4 components"),
        (["model=rule", "rules=petal_length <= 2.45 -> setosa"], "no rule matches"),
        (["model=sklearn", "estimator=os.getcwd"], "not an estimator class"),
        (["dataset=mnist", "path=."], "cut short"),
    ],
)
def test_a_mistake_gets_one_message_and_leaves_no_run(cli, tmp_path, overrides, message):
    (tmp_path / "train-images-idx3-ubyte").write_bytes(b"\0\0\x08\x03")
    done = cli(*overrides, "tracking=none", status=2)
    assert message in done.stderr
    assert done.stderr.count("\n") == 1
    assert not list(tmp_path.glob("runs/*/config.yaml"))
