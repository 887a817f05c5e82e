from pathlib import Path

import pytest
from PIL import Image

import mlcore
from mlcore import testing
from mlcore.components.discovery import load_plugins

NEED_FILES = ("mnist", "fashion_mnist", "table", "images")
# Their solvers stop near the optimum, and a shortcut starts them from elsewhere.
TOLERANCES = {"svm": 0.02, "logistic": 1e-3}
# A resample cannot treat a weight as so many copies; scikit-learn excuses its own forest too.
WEIGHTS = [f"check_sample_weight_equivalence_on_{kind}_data" for kind in ("dense", "sparse")]


def check_model(name, parameters=None, skip=()):
    testing.check_model(name, parameters, skip=skip, tolerance=TOLERANCES.get(name, 1e-7))


def built_in(kind, but=()):
    components = load_plugins().registry.components(kind)
    return [c.name for c in components if c.package == "mlcore_builtin" and c.name not in but]


@pytest.mark.parametrize("name", built_in("dataset", but=NEED_FILES))
def test_every_built_in_dataset_conforms(name):
    testing.check_dataset(name)


def test_a_table_conforms():
    Path("pets.csv").write_text(
        "weight,pet\n" + "".join(f"{n * 1.5},{'ab'[n % 2]}\n" for n in range(9))
    )
    testing.check_dataset("table", {"path": "pets.csv"})


def test_a_folder_of_images_conforms():
    for number in range(4):
        Path("shapes", "ab"[number % 2]).mkdir(parents=True, exist_ok=True)
        Image.new("L", (4, 4), 60 * number).save(f"shapes/{'ab'[number % 2]}/{number}.png")
    testing.check_dataset("images", {"path": "shapes"})


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "files"), [("mnist", "mnist_path"), ("fashion_mnist", "fashion_path")]
)
def test_the_image_datasets_conform(name, files, request):
    testing.check_dataset(name, {"path": request.getfixturevalue(files)})


@pytest.mark.parametrize("name", built_in("features"))
def test_every_built_in_feature_step_conforms(name):
    testing.check_features(name, {"estimator": "RobustScaler"} if name == "sklearn" else {})


@pytest.mark.parametrize("name", built_in("model", but=["sklearn"]))
def test_every_built_in_model_conforms(name):
    small = {"forest": {"n_estimators": 5}, "boosting": {"max_iter": 10}}
    check_model(name, small.get(name), skip=WEIGHTS if name == "forest" else ())


@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        ("sklearn", {"estimator": "DecisionTree"}),
        ("knn", {"metric": "manhattan", "weights": "distance"}),
        ("svm", {"kernel": "rbf"}),
    ],
)
def test_models_conform_with_other_parameters(name, parameters):
    check_model(name, parameters, skip=["scikit_learn"])


def test_written_rules_conform_on_the_data_and_labels_that_they_name():
    testing.check_model(
        "rule",
        {"rules": "petal_length < 2 -> setosa; virginica"},
        data=mlcore.component("dataset", "iris"),
        skip=["label_spelling", "text_labels", "missing_class", "scikit_learn"],
    )


@pytest.mark.parametrize("name", built_in("evaluator"))
def test_every_built_in_evaluator_conforms(name):
    testing.check_evaluator(name)


@pytest.mark.parametrize("name", built_in("metric"))
def test_every_built_in_metric_conforms(name):
    testing.check_metric(name)
