from pathlib import Path
from typing import Any

import pytest
import sqlalchemy
from hydra.core.override_parser.overrides_parser import OverridesParser
from hypothesis import given
from hypothesis import strategies as st

from mlcore.components.discovery import load_plugins
from mlcore.config.composition import Composer
from mlcore.config.overrides import Override
from mlcore.config.planning import plan, read_request
from mlcore.parameters.spelling import spell


def jobs(*arguments, sweep=False):
    return plan(read_request(arguments, load_plugins().registry, sweep))


def config(*arguments):
    (job,) = jobs(*arguments)
    return job.config


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)


@pytest.mark.parametrize("key", ["k", "model.k", "+k", "++model.k"])
def test_a_bare_parameter_goes_to_its_owner(key):
    assert config(f"{key}=4")["model"]["k"] == 4


@pytest.mark.parametrize(
    "text",
    ["01", "1e3", "true", "<=50K", "${x}", "\\${x}", "[red]", "é #&", "a,b", "it's", "???", "f(x)"],
)
def test_text_keeps_its_spelling(text):
    assert config(f"positive={text}")["select"]["positive"] == text
    write("conf/model/linked.yaml", "name: knn\nk: ${seed}\n")
    if text != "???":
        assert config("model=linked", "seed=2", f"positive={text}")["select"]["positive"] == text


@given(st.lists(st.text("ab01 ,'\"[]=${}é\\").filter(bool), min_size=1, max_size=4))
def test_a_list_reads_back_as_it_is_spelled(labels):
    assert Override("classes", spell(labels)).values(list[str], sweeping=False) == [labels]


@pytest.mark.parametrize("text", ["[01,2]", "[01, 2]", "01,2", "['01',\"2\"]"])
def test_a_list_of_labels_may_be_typed_in_several_ways(text):
    assert config(f"classes={text}")["select"]["classes"] == ["01", "2"]


@pytest.mark.parametrize("sweep", [False, True])
@pytest.mark.parametrize("sep", [",", ";", "|", " "])
def test_punctuation_needs_no_hydra_quoting(sep, sweep):
    (job,) = jobs("dataset=table", "path=a.csv", f"sep={sep}", sweep=sweep)
    assert job.config["dataset"]["sep"] == sep


@pytest.mark.slow
def test_odd_paths_just_work(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    name = "my runs (é) [1] a=b,c ${x} 100%20#"
    # Before 2.1, SQLAlchemy has no way to spell a question mark in a path.
    name += "" if sqlalchemy.__version__.startswith("2.0") else "?"
    (record,) = cli.json(f"runs_dir=~/{name}")
    assert Path(record["dir"]).parent == tmp_path / name
    assert (tmp_path / name / "mlflow.db").exists()
    assert list((tmp_path / name / "mlartifacts").rglob("result.json"))
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_each_model_gets_its_own_grid():
    found = jobs("model=knn,svm", "k=1,3,5", "C=0.1,1", sweep=True)
    assert [job.varied for job in found] == [
        *({"model": "knn", "k": k} for k in (1, 3, 5)),
        *({"model": "svm", "C": C} for C in (0.1, 1)),
    ]


def test_a_components_name_keeps_a_parameter_to_it():
    found = jobs("model=knn,svm", "knn.k=1,3", "svm.C=7", sweep=True)
    assert [job.varied.get("k") for job in found] == [1, 3, None]
    assert found[-1].config["model"]["C"] == 7


@given(st.integers(-30, 30), st.integers(1, 30), st.integers(1, 9), st.sampled_from([10, 1000]))
def test_a_range_of_fractions_is_that_of_whole_numbers_scaled(start, count, step, scale):
    stop = start + count * step
    text = f"range({start / scale},{stop / scale},{step / scale})"
    values = Override("C", text).values(float, sweeping=True)
    assert values == [whole / scale for whole in range(start, stop, step)]


def test_jobs_come_in_hydras_order():
    found = jobs("k=1,2", "features=raw,standard", sweep=True)
    assert [tuple(job.varied.values()) for job in found] == [
        (1, "raw"),
        (1, "standard"),
        (2, "raw"),
        (2, "standard"),
    ]


@pytest.mark.parametrize(
    ("argument", "values"),
    [
        ("k=range(1,8,3)", [1, 4, 7]),
        ("k=choice(2,1)", [2, 1]),
        ("k=sort(3,1,2)", [1, 2, 3]),
        ("test_size=range(0.1,0.35,0.1)", [0.1, 0.2, 0.3]),
        ("test_size=range(0.1,0.4,0.1)", [0.1, 0.2, 0.3]),
        ("test_size=range(0.4,0.1,-0.1)", [0.4, 0.3, 0.2]),
        ("test_size=sort(range(0.1,0.4,0.1),reverse=true)", [0.3, 0.2, 0.1]),
        ("classes=[0,1],[1,2]", [["0", "1"], ["1", "2"]]),
        ("evaluator=glob(*o*,exclude=[holdout,r*])", ["kfold", "loo"]),
    ],
)
def test_hydras_sweep_syntax_works(argument, values):
    assert [next(iter(job.varied.values())) for job in jobs(argument, sweep=True)] == values


def test_nested_parameters_take_their_full_path():
    found = jobs(
        "features=chain", "features.steps.1.n_components=1,2", "steps=[standard,pca]", sweep=True
    )
    assert [job.config["features"]["steps"][1]["n_components"] for job in found] == [1, 2]


def test_the_users_conf_folder_adds_options_and_cannot_replace_ours():
    write("conf/config.yaml", "unrelated: 1\n")
    write("conf/model/wide.yaml", "defaults: [knn, _self_]\nk: 25\nweights: distance\n")
    write("conf/model/svm.yaml", "C: 7\n")
    assert config("model=wide")["model"]["k"] == 25
    assert config("model=wide", "k=2")["model"] == {**config("k=2")["model"], "weights": "distance"}
    assert config("model=svm")["model"]["C"] == 7


def test_interpolation_sees_the_command_line():
    write("conf/evaluator/by_k.yaml", "name: kfold\nfolds: ${model.k}\n")
    assert config("evaluator=by_k")["evaluator"]["folds"] == 5
    assert [
        j.config["evaluator"]["folds"] for j in jobs("evaluator=by_k", "k=2,3", sweep=True)
    ] == [2, 3]


def test_a_value_from_the_environment_takes_the_parameters_type(monkeypatch):
    write(
        "conf/experiment/env.yaml",
        "model:\n  k: ${oc.env:KK,3}\nsave: ${oc.env:SAVE,true}\n"
        "select:\n  positive: ${oc.env:LABEL}\n"
        "tune:\n  weights:\n    - ${oc.env:W,distance}\n",
    )
    monkeypatch.setenv("LABEL", "01")
    read = config("experiment=env")
    assert (read["model"]["k"], read["save"], read["select"]["positive"]) == (3, True, "01")
    assert read["tune"]["model.weights"] == ["distance"]
    monkeypatch.setenv("KK", "7")
    assert config("experiment=env")["model"]["k"] == 7


def test_a_preset_may_have_helper_variables():
    write(
        "study.yaml",
        "size: 3\nseeds: 1,2\nmodel: {k: '${size}'}\nevaluator: {name: kfold, folds: '${size}'}\n"
        "hydra: {sweeper: {params: {seed: '${seeds}'}}}",
    )
    found = [job.config for job in jobs("experiment=study.yaml", "size=4")]
    assert [(c["model"]["k"], c["evaluator"]["folds"], c["seed"]) for c in found] == [
        (4, 4, 1),
        (4, 4, 2),
    ]
    assert "size" not in found[0]


class TestPresets:
    @pytest.fixture(autouse=True)
    def preset(self):
        write(
            "conf/experiment/mine.yaml",
            "# @package _global_\ndefaults:\n  - override /dataset: wine\nseed: 7\n"
            "model: {weights: distance}\nhydra: {sweeper: {params: {k: '1,3'}}}\n",
        )

    def test_a_preset_may_be_a_sweep(self):
        found = [job.config for job in jobs("experiment=mine")]
        assert [(c["dataset"]["name"], c["seed"], c["model"]["k"]) for c in found] == [
            ("wine", 7, 1),
            ("wine", 7, 3),
        ]

    def test_the_command_line_wins(self):
        assert config("experiment=mine", "model.k=9", "seed=1")["model"]["k"] == 9

    def test_replacing_the_model_drops_the_presets_parameters_for_it(self):
        assert config("experiment=mine", "model=svm")["model"] == config("model=svm")["model"]
        both = jobs("experiment=mine", "model=knn,svm")
        assert [job.config["model"].get("weights") for job in both] == [
            "distance",
            "distance",
            None,
        ]


def test_pythons_none_is_null_but_stays_a_label():
    read = config("model=tree", "params.max_depth=None", "take=None", "positive=None")
    assert read["model"]["params"]["max_depth"] is None
    assert (read["select"]["take"], read["select"]["positive"]) == (None, "None")


@pytest.mark.parametrize(
    "line", ["", "model=svm features=pca", "experiment=iris_knn model=knn dataset=wine"]
)
def test_skipping_hydra_gives_what_hydra_composes(line, monkeypatch):
    quick = config(*line.split())
    monkeypatch.setattr(Composer, "needs_no_file", lambda self, choices: False)
    assert config(*line.split()) == quick


@given(st.from_regex(r"-?[0-2]{1,3}(\.[0-2]{0,2})?(e[-+]?[0-2]{1,2})?", fullmatch=True))
def test_a_number_is_read_as_hydra_reads_it(text):
    expected = OverridesParser.create().parse_override(f"key={text}").value()
    assert repr(Override("key", text).values(Any, sweeping=False)) == repr([expected])
