import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from mlcore.scoring.selection_bias import optimism
from mlcore.scoring.significance import corrected_t, holm, mcnemar, paired_t


@given(st.integers(0, 60), st.integers(1, 60), st.integers(0, 60))
def test_mcnemar_is_the_exact_binomial_test_of_the_disagreements(ahead, behind, same):
    differences = np.repeat([1, -1, 0], [ahead, behind, same])
    assert mcnemar(differences) == pytest.approx(stats.binomtest(ahead, ahead + behind).pvalue)


def test_no_difference_is_no_evidence():
    zeros = np.zeros(10)
    assert mcnemar(zeros) == paired_t(zeros) == corrected_t(zeros, 10, 90) == 1


def test_the_corrected_t_test_shrinks_students_statistic_by_the_overlap_of_training_rows():
    differences = np.random.RandomState(0).normal(0.5, size=10)
    t = stats.ttest_1samp(differences, 0).statistic * np.sqrt(0.1 / (0.1 + 15 / 135))
    assert corrected_t(differences, 15, 135) == pytest.approx(2 * stats.t.sf(t, 9))


def test_the_paired_t_test_is_students_at_any_scale():
    differences = np.random.RandomState(0).normal(0.3, size=50)
    expected = stats.ttest_1samp(differences, 0).pvalue
    for scale in (1, 1e-200, 1e200):
        assert paired_t(differences * scale) == pytest.approx(expected, rel=0.2)


def test_the_best_of_fifty_equal_models_is_corrected_to_what_they_all_deserve():
    trials = np.random.default_rng(0).random((30, 50, 100)) < 0.7
    best = trials.mean(axis=2).max(axis=1)
    assert best.mean() > 0.79
    corrected = best - [optimism(list(trial.astype(float))) for trial in trials]
    assert corrected.mean() == pytest.approx(0.7, abs=0.015)


def test_a_clear_winner_needs_no_correction():
    right = np.random.default_rng(0).random((2, 1000)) < [[0.9], [0.5]]
    assert optimism(list(right.astype(float))) == 0


def test_holm_steps_down_and_counts_the_tests_that_were_not_made():
    p_values = np.array([0.04, 0.01, 0.03])
    assert holm(p_values, 3) == pytest.approx([0.06, 0.03, 0.06])
    assert holm(p_values, 6) == pytest.approx([0.16, 0.06, 0.15])
