"""What linear models say they learned, in the user's own columns and units."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from support import run


def by_name(result):
    return {effect["name"]: effect for effect in result.learned["effects"]}


def study(shared_data, name, *overrides):
    return run("dataset=table", f"path={shared_data}/studies/{name}", "evaluator=resub", *overrides)


def assert_figures(result, published):
    effects = by_name(result)
    for name, figures in published.items():
        assert (effects[name]["coef"], effects[name]["se"]) == pytest.approx(figures, rel=5e-6)


@pytest.fixture
def sites():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "depth": random.normal(5000, 900, 300),
            "acidity": random.normal(0.03, 0.01, 300),
            "soil": random.choice(["sand", "clay", "loam"], 300),
        }
    )
    signal = 0.002 * frame.depth - 70 * frame.acidity + 3 * (frame.soil == "sand")
    return frame.assign(y=signal + random.normal(size=300))


def fit(frame, *overrides):
    return run(*overrides, "evaluator=resub", data=frame, target="y")


@pytest.mark.parametrize("positive", [[], ["positive=Yes"]])
def test_the_published_logistic_regression(shared_data, positive):
    result = study(
        shared_data, "default.csv", "target=default", "model=logistic", "C=null", *positive
    )
    published = {
        "balance": (0.00573651, 0.000231904),
        "student=Yes": (-0.646776, 0.236257),
        "income": (3.03345e-06, 8.20277e-06),
    }
    assert_figures(result, published)
    student = by_name(result)["student=Yes"]
    assert result.learned["towards"] == "Yes"
    assert student["odds_ratio"] == pytest.approx(np.exp(-0.646776), rel=1e-5)
    assert student["odds_high"] == pytest.approx(np.exp(-0.646776 + 1.959964 * 0.236257), rel=1e-5)
    assert not any("depend on others" in note for note in result.notes)


@pytest.mark.parametrize("features", ["auto", "standard", "minmax"])
def test_the_published_least_squares_whatever_the_scaling(shared_data, features):
    result = study(shared_data, "insurance.csv", "model=ols", f"features={features}")
    published = {
        "age": (256.856, 11.8988),
        "bmi": (339.193, 28.5995),
        "smoker=yes": (23848.5, 413.153),
        "region=southeast": (-1035.02, 478.692),
    }
    assert_figures(result, published)
    assert by_name(result)["region=southeast"]["reference"] == "region=northeast"
    assert not any("depend on others" in note for note in result.notes)


def test_the_intercept_and_intervals_are_those_of_the_textbook_formula(sites):
    result = fit(sites, "model=ols", "features=standard")
    X = pd.get_dummies(sites.drop(columns="y"), drop_first=True).assign(one=1).to_numpy(float)
    coef, (squares,), *_ = np.linalg.lstsq(X, sites.y)
    errors = np.sqrt(np.diag(np.linalg.inv(X.T @ X)) * squares / 295)
    found = pd.DataFrame(result.learned["effects"] + result.learned["constants"])
    assert list(found.name) == ["depth", "acidity", "soil=loam", "soil=sand", "intercept"]
    assert list(found.low) == pytest.approx(coef - stats.t.ppf(0.975, 295) * errors)


@pytest.mark.parametrize(
    "model", ["model=ridge", "model=lasso alpha=0.05", "model=svm", "model=sklearn estimator=Ridge"]
)
def test_effects_on_the_raw_columns_give_the_predictions(sites, model):
    result = fit(sites, *model.split())
    columns = pd.get_dummies(sites, prefix_sep="=")
    total = sum(columns[name] * effect["coef"] for name, effect in by_name(result).items())
    total += result.learned["constants"][0]["coef"]
    assert list(total) == pytest.approx(list(result.predictions.predicted))
    assert "se" not in by_name(result)["depth"]


@pytest.mark.parametrize("model", ["logistic", "svm"])
@pytest.mark.parametrize(("rare", "common"), [("a", "b"), ("b", "a")])
def test_signs_are_towards_the_positive_class(sites, model, rare, common):
    result = fit(sites.assign(y=np.where(sites.y > 10, rare, common)), f"model={model}")
    assert result.learned["towards"] == rare
    assert by_name(result)["depth"]["coef"] > 0
    assert ("odds_ratio" in by_name(result)["depth"]) == (model == "logistic")


def test_several_classes_are_each_compared_with_the_first():
    counts = {("a", "p"): 10, ("a", "q"): 20, ("a", "r"): 5, ("b", "p"): 8, ("b", "q"): 4}
    counts["b", "r"] = 16
    rows = [row for row, count in counts.items() for _ in range(count)]
    result = fit(pd.DataFrame(rows, columns=["group", "y"]), "model=logistic", "C=null")
    q, r = result.learned["effects"]
    assert (q["name"], q["class"], r["class"], r["against"]) == ("group=b", "q", "r", "p")
    assert (q["odds_ratio"], r["odds_ratio"]) == pytest.approx((0.25, 4))
    assert q["se"] == pytest.approx(np.sqrt(1 / 10 + 1 / 20 + 1 / 8 + 1 / 4))


def test_an_effect_that_the_rows_do_not_determine_has_no_standard_error(sites):
    result = fit(sites.assign(feet=sites.depth * 3.28), "model=ols")
    errors = {name: effect["se"] for name, effect in by_name(result).items()}
    assert errors["depth"] is errors["feet"] is None
    assert errors["acidity"] == pytest.approx(by_name(fit(sites, "model=ols"))["acidity"]["se"])
    assert any("depend on others" in note for note in result.notes)


def test_coefficients_that_are_not_effects_on_the_prediction_are_not_called_so(sites):
    assert "effects" not in fit(sites, "model=sklearn", "estimator=PoissonRegressor").learned


def test_effects_follow_any_scale_of_the_columns_and_the_target(sites):
    sites = sites.drop(columns="soil")
    plain = by_name(fit(sites, "model=ols"))["depth"]
    result = fit(sites.assign(depth=sites.depth * 1e200, y=sites.y * 1e200), "model=ols")
    huge = by_name(result)["depth"]
    assert (huge["se"], huge["size"] / 1e200) == pytest.approx((plain["se"], plain["size"]))
    assert not any("overflow" in note for note in result.notes)


def test_under_log_target_effects_are_on_the_logarithm(sites):
    logged = fit(sites.assign(y=np.exp(sites.y)), "model=ols", "log_target=true")
    assert by_name(logged)["depth"] == pytest.approx(by_name(fit(sites, "model=ols"))["depth"])


@pytest.mark.parametrize("choice", ["decision_threshold=0.2", "calibrate=sigmoid"])
def test_a_threshold_or_a_calibration_leaves_the_effects_as_they_are(sites, choice):
    sites["y"] = np.where(sites.y > 10, "high", "low")
    assert by_name(fit(sites, "model=logistic", choice)) == by_name(fit(sites, "model=logistic"))


@pytest.mark.parametrize("step", ["RobustScaler", "StandardScaler", "SimpleImputer"])
def test_any_step_that_only_shifts_and_scales_keeps_the_units(sites, step):
    sites.loc[::9, "depth"] = np.nan
    stepped = fit(sites, "model=ols", "features=sklearn", f"features.estimator={step}")
    plain = by_name(fit(sites, "model=ols"))
    assert by_name(stepped).keys() == plain.keys()
    for name in ("depth", "acidity", "soil=sand"):
        assert by_name(stepped)[name]["coef"] == pytest.approx(plain[name]["coef"])
    assert not stepped.notes


def test_an_effect_in_other_units_is_named_so(sites):
    assert "depth (transformed)" in by_name(fit(sites, "model=ridge", "features=binarized"))
    squares = by_name(fit(sites, "model=ridge", "features=chain", "steps=[standard,polynomial]"))
    assert {"depth", "scaled depth^2"} <= squares.keys()


def test_the_numbers_that_stand_for_a_text_are_summed_up(sites):
    words = np.random.default_rng(0).choice(["dry", "wet", "dark", "pale", "firm"], (300, 9))
    result = fit(sites.assign(remark=list(map(" ".join, words))), "model=lasso", "text=[remark]")
    assert list(by_name(result)) == ["depth", "acidity", "soil=loam", "soil=sand"]
    assert "remark counts through its wording" in result.learned["text"][-1]
