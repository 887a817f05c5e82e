"""`experiment=FILE.yaml`: a hand-written file, or the config of someone's stored run."""

import shutil
from pathlib import Path

import pytest
import yaml

import mlcore
from mlcore.components.discovery import load_plugins
from mlcore.config.planning import replan
from support import run, sweep

FORMAT_1 = Path(__file__).parents[1] / "stored" / "format-1"


@pytest.mark.parametrize(
    "text",
    [
        "defaults: [{override /model: svm}]\nmodel: {C: 1e1}",
        "# @package _global_\ndefaults: [{override /model: svm}]\nmodel: {C: 10}",
        "defaults: [{model: svm}, _self_]\nmodel: {C: 10}",
        "defaults: [iris_rule, {/model: svm}]\nmodel: {C: 10}",
        "model: {name: svm, C: 10}",
    ],
)
@pytest.mark.parametrize("file", ["my study (2).yml", "conf/experiment/study.yaml"])
def test_a_file_may_choose_components_in_any_usual_way(text, file):
    Path("conf/experiment").mkdir(parents=True)
    Path(file).write_text(text)
    result = run(experiment="study" if "conf" in file else file)
    assert result.config["model"] == run("model=svm", "C=10").config["model"]


def test_a_file_may_be_a_sweep_and_give_way_to_the_command_line():
    Path("s.yaml").write_text("dataset: wine\nhydra: {sweeper: {params: {k: '1,3'}}}")
    assert [r.config["dataset"]["name"] for r in sweep("experiment=s.yaml")] == ["wine"] * 2
    assert run("experiment=s.yaml", "model=stump").config["model"]["name"] == "stump"


def test_a_file_may_choose_hydras_sweeper():
    pytest.importorskip("hydra_plugins.hydra_optuna_sweeper")
    Path("s.yaml").write_text(
        "defaults: [{model: svm}, {override hydra/sweeper: optuna}]\n"
        "hydra: {sweeper: {n_trials: 2, params: {C: 'interval(1,2)'}}}"
    )
    assert [1 < r.config["model"]["C"] < 2 for r in sweep("experiment=s.yaml")] == [True, True]


def test_a_file_does_not_choose_where_to_write_or_connect():
    Path("s.yaml").write_text("runs_dir: theirs\ncluster: tcp://127.0.0.1:1")
    result = run("experiment=s.yaml")
    assert (result.dir.parent.name, result.config["cluster"]) == ("runs", None)
    assert sum("is ignored" in note for note in result.notes) == 2


@pytest.mark.parametrize("place", ["gift/config.yaml", "conf/experiment/gift.yaml"])
def test_a_colleague_repeats_a_stored_config_with_their_own_path(place):
    rows = [f"{n % 7},{n % 5},{['1e3', '${x}', 'no'][n % 3]}" for n in range(60)]
    Path("author.csv").write_text("\n".join(["a,b,y", *rows]))
    settings = {"classes": ["1e3", "${x}"], "tune": {"k": [1, 3]}, "seed": 4, "name": "mine"}
    first = run("dataset=table", "path=author.csv", "runs_dir=author", **settings)
    Path(place).parent.mkdir(parents=True)
    text = (first.dir / "config.yaml").read_text()
    Path(place).write_text(text.replace("cluster: null", "cluster: tcp://127.0.0.1:1"))
    shutil.rmtree("author")
    Path("author.csv").rename("copy.csv")

    again = run(experiment="gift" if "conf/" in place else place, path="copy.csv")
    assert again.predictions.predicted.tolist() == first.predictions.predicted.tolist()
    assert again.config["select"] == first.config["select"]
    assert not Path("author").exists()


def test_the_configs_of_format_1_run_as_they_did(monkeypatch, tmp_path):
    monkeypatch.chdir(FORMAT_1)
    stored = [mlcore.Result.read(file.parent) for file in FORMAT_1.glob("runs/*/config.yaml")]
    finished = [result for result in stored if result.status == "finished"]
    assert finished
    for old in finished:
        new = run(experiment=old.dir / "config.yaml", runs_dir=tmp_path, save=False)
        assert new.config["model"].items() >= old.config["model"].items()
        assert new.evaluation["fingerprint"] == old.evaluation["fingerprint"]


@pytest.mark.parametrize("more", [(), ("zzz=1",)])
def test_a_stored_config_imports_nothing_that_is_not_trusted(more, monkeypatch, tmp_path):
    config = run("model=sklearn", "estimator=GaussianNB").config
    config["model"]["estimator"] = "payload.X"
    Path("config.yaml").write_text(yaml.safe_dump(config))
    Path("payload.py").write_text("open('imported', 'w').close()")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(mlcore.InputError, match=r"MLCORE_TRUST|no parameter zzz"):
        run("experiment=config.yaml", *more)
    assert not Path("imported").exists()


def test_a_stored_config_takes_another_model():
    stored = run("dataset=wine", "tune.k=[1,3]", "seed=3").config
    changed = replan(stored, ["model=svm", "C=2"], load_plugins().registry)
    assert (changed["model"]["C"], changed["tune"], changed["seed"]) == (2, None, 3)
    assert changed["dataset"] == stored["dataset"]
