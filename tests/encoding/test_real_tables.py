"""Published figures, and the scores that the defaults must reach."""

import pytest

from support import right, run


@pytest.fixture
def study(shared_data):
    def run_study(file, overrides, **values):
        path = shared_data / "studies" / file
        return run("dataset=table", *overrides.split(), path=str(path), **values)

    return run_study


@pytest.mark.parametrize(
    ("degree", "error"), list(enumerate([24.23151, 19.24821, 19.33498, 19.42443, 19.03321], 1))
)
def test_auto_by_polynomials_of_horsepower(study, degree, error):
    overrides = "target=mpg inputs=horsepower model=ols evaluator=loo features=polynomial"
    result = study("auto.csv", overrides, degree=degree)
    assert result.metrics["rmse"] ** 2 == pytest.approx(error, abs=1e-5)


def test_khan_by_a_linear_svm_on_raw_genes(study, shared_data):
    test_path = str(shared_data / "studies" / "khan_test.csv.gz")
    result = study("khan_train.csv.gz", "features=raw model=svm C=10", test_path=test_path)
    assert right(result) == (18, 20)


def test_pca_of_columns_in_different_units_is_scaled_first(study):
    result = study("cells.csv", "target=class drop=case features=pca")
    assert result.score > 0.78
    assert result.features["scaled"] == "before pca"


# The least is a peer's score, less 0.01 for boosting and 0.02 for the others.
@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "overrides", "least"),
    [
        ("bike_sharing.csv", "model=boosting drop=[casual,registered,instant]", 0.93),
        ("employee_salaries.csv", "model=boosting", 0.915),
        ("employee_salaries.csv", "model=knn", 0.708),
        ("fine_foods.csv", "model=boosting", 0.745),
        ("ames.csv", "target=Sale_Price model=boosting", 0.895),
        ("ames.csv", "target=Sale_Price model=knn", 0.779),
        ("ames.csv", "target=Sale_Price model=svm kernel=rbf", 0.836),
        ("credit_data.csv", "target=Status model=boosting", 0.765),
    ],
)
def test_defaults_score_as_well_as_a_peers(study, file, overrides, least):
    assert study(file, overrides).score >= least
