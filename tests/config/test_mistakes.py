"""A mistake gets one short message, exit status 2, and leaves no run."""

import shlex
from pathlib import Path

import pytest

import mlcore
from support import run, sweep

THROUGH_THE_COMMAND = {
    "model=kmm": "model=kmm: there is no such option",
    "model=svm k=4": "k belongs to model=knn",
    "k=0": "model.k=0 is not valid: it must be a whole number (at least 1)",
    "k=113": "112",
    "-m model=svm,stump k=1,3": "k belongs to model=knn",
    "k=1,3 -m k=1,0": "model.k=0",
    "-m k=range(1,1000000000000)": "more than 10,000",
    "-m k=range(1,1000) seed=range(1000)": "999,000 jobs",
    "-m dataset=mnist path=nowhere k=1,3": "nowhere",
    "--mutlirun": "--mutlirun",
    "reprot": "Did you mean report?",
    "data.csv": "path=FILE",
    "k = 4": "no space around",
    "sync run_dir=x": "Did you mean runs_dir?",
    "--config-name study": "experiment=FILE.yaml",
    "--config-path=conf": "--config-dir",
    "--info": "--cfg job",
    "ui": "There are no runs",
}
THROUGH_PYTHON = {
    "model=knnn": "Did you mean knn?",
    "wieghts=distance": "Did you mean weights?",
    "k=abc": "model.k=abc is not valid",
    "model=ols": "needs a target of numbers",
    "features=rowcol": "image",
    "positive=setoza": "Did you mean setosa?",
    "classes=[setosa]": "Only the class 'setosa'",
    "take=0.001": "leaves no rows",
    "k=1,3": "mlcore -m",
    "model=knn,svm": "mlcore -m",
    "k=2.5": "whole number",
    "k=true": "whole number",
    "k=": "whole number",
    "model=": "no such option",
    "model=../config": "no such option",
    "model.name=svm": "model=NAME",
    "model.kk=1": "Did you mean k?",
    "select=3": "is a section",
    "k.x=1": "must be a whole number",
    "seed=-1": "at least 0",
    "metric=cosine": "euclidean or manhattan",
    "model=svm C=nan": "must be a number",
    "experiment=nope": "no such option",
    "test_size=1.0": "cannot split 150 rows",
    "test_size=150": "cannot split 150 rows",
    "stratify=true shuffle=false": "stratify=true needs",
    "evaluator=kfold folds=151": "150 rows",
    "evaluator=kfold groups=petal_lenght": "Did you mean petal_length?",
    "evaluator=curve sizes=[500]": "up to 120",
    "part=test": "no parts of its own",
    "take=1.5": "fraction up to 1.0",
    "dataset=line classes=[1]": "needs classes",
    "tune.C=[1,2]": "C belongs to model=logistic or model=svm",
    "tune.k=[1,0]": "model.k=0",
    "tune.k=[]": "0 candidates",
    "tune.seed=[1,2]": "no parameter tune.seed",
    "jobs=2 cluster=tcp://127.0.0.1:1": "Choose one",
    "hydra/launcher=nope": "hydra/launcher/nope",
    "hydra.run.dir=out": "runs_dir",
    "~k": "cannot be deleted",
    "dataset=table": "dataset.path is required",
    "model._target_=sklearn.svm.SVC": "mlcore has no _target_",
    "model=glob(*)": "mlcore -m",
    "svm.C=1": "svm.C is for model=svm, which is not chosen",
    "knn.kk=1": "Did you mean k?",
    "experiment=nowhere.yaml": "nowhere.yaml cannot be read",
}
BAD_FILES = {
    "name: knn\nk: [": "cannot be composed",
    "name: knn\nkk: 3": "Did you mean k?",
    "name: knn\nk: ${nope}": "nope",
    "name: knn\nk: ???": "model.k",
    "k: 3": "needs a name",
    "_target_: sklearn.svm.SVC": "mlcore has no _target_",
    f"name: knn\nk: {10**30}": "beyond the limit",
    "- 1\n- 2": "model",
    "# @package _global_\nmodel: {name: knn}\nk: 3": "no top-level key",
}


@pytest.mark.parametrize(("line", "message"), THROUGH_THE_COMMAND.items())
def test_the_command_names_the_mistake(cli, line, message):
    done = cli(*shlex.split(line), status=2)
    assert message in done.stderr
    assert (done.stdout, done.stderr.count("\n")) == ("", 1)
    assert not Path("runs").exists()


@pytest.mark.parametrize(("line", "message"), THROUGH_PYTHON.items())
def test_python_raises_the_same_kind_of_message(line, message):
    with pytest.raises(mlcore.InputError) as error:
        run(*line.split())
    assert message in str(error.value)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("k=range(5,1)", "no values"),
        ("k=range(1,5,0)", "cannot be read"),
        ("k=range(a)", "cannot be read"),
        ("test_size=range(0,inf,0.1)", "cannot be read"),
        ("k=shuffle(range(1,1000000000000))", "more than 10,000"),
        ("model=svm C=interval(1,2)", "hydra/sweeper=optuna"),
        ("rank_by=acuracy k=1,3", "Did you mean accuracy"),
        ("output=text,json", "takes one value"),
    ],
)
def test_a_sweep_that_cannot_be_expanded_is_refused(line, message):
    with pytest.raises(mlcore.InputError, match=message):
        sweep(*line.split())


@pytest.mark.parametrize(("text", "message"), BAD_FILES.items())
def test_a_faulty_config_file_is_explained(text, message):
    Path("conf/model").mkdir(parents=True)
    Path("conf/model/bad.yaml").write_text(text)
    with pytest.raises(mlcore.InputError) as error:
        run("model=bad")
    assert message in str(error.value)


def test_a_runs_folder_that_cannot_exist_is_refused_before_the_work():
    Path("file").touch()
    with pytest.raises(mlcore.InputError, match="not a folder"):
        run("runs_dir=file/runs")


NESTED = "[" * 1000 + "]" * 1000


@pytest.mark.parametrize(
    ("argument", "message"),
    [
        (f"k={NESTED}", "more than 20 levels"),
        (f"classes={NESTED}", "more than 20 levels"),
        (f"model={NESTED}", "more than 20 levels"),
        (f"tune.k={NESTED}", "more than 20 levels"),
        ("k=" + "int(" * 1000 + "1" + ")" * 1000, "more than 20 levels"),
        ("params=" + "{a:" * 1000 + "1" + "}" * 1000, "more than 20 levels"),
        ("params" + ".a" * 1000 + "=1", "more than 20 levels"),
        (f"k={10**19}", "beyond the limit"),
        (f"test_size={10**350}", "beyond the limit"),
        ("take=" + "9" * 5000, "beyond the limit"),
        (f"k=range(1,{10**350})", "beyond the limit"),
        ("test_size=1e999", "must be"),
        ("classes=range(20000)", "more than 10,000"),
    ],
    ids=lambda value: value[:20],
)
def test_a_value_past_a_limit_is_refused(argument, message):
    model = ["model=tree"] if argument.startswith("params") else []
    for start in (run, sweep):
        with pytest.raises(mlcore.InputError, match=message):
            start(*model, argument)


def test_python_values_and_files_have_the_same_limits():
    endless = []
    endless.append(endless)
    for value in (endless, 10**5000):
        with pytest.raises(mlcore.InputError, match="limit"):
            run(k=value)
    anchors = [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 15)]
    for text in (f"seed: {NESTED}", "\n".join(["a0: &a0 1", *anchors])):
        Path("big.yaml").write_text(text)
        with pytest.raises(mlcore.InputError, match="limit"):
            run("experiment=big.yaml")


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("wieghts=distance", "There is no parameter wieghts. Did you mean weights?"),
        ("kernal=rbf", "There is no parameter kernal. Did you mean kernel, which needs model=svm?"),
        ("cv=5", "There is no parameter cv. Add --help to list the keys."),
        ("n_neighbors=3", "There is no parameter n_neighbors. Add --help to list the keys."),
        ("zzz=1", "There is no parameter zzz. Add --help to list the keys."),
        ("model=tree zzz=1", "There is no parameter zzz. Add --help to list the keys."),
        ("model=sklearn estimator=SVC C=2", "There is no parameter C; write params.C."),
        (
            "model=sklearn estimator=SVR tune.tol=[1,2]",
            "There is no parameter tune.tol; write tune.params.tol.",
        ),
        (
            "model=sklearn estimator=SVC shrinkng=false",
            "There is no parameter shrinkng. Did you mean params.shrinking?",
        ),
    ],
)
def test_an_unknown_key_gets_one_suggestion_that_works(line, advice):
    with pytest.raises(mlcore.InputError) as error:
        run(*line.split())
    assert str(error.value) == advice


def test_an_evaluators_key_is_not_sent_to_the_model():
    with pytest.raises(mlcore.InputError, match="belongs to evaluator=") as error:
        run("model=tree", "evaluator=resub", "groups=a")
    assert "params" not in str(error.value)
