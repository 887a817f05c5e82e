import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from mlcore.scoring.significance import corrected_t, holm, mcnemar, paired_bootstrap


@given(st.integers(0, 60), st.integers(1, 60), st.integers(0, 60))
def test_mcnemar_is_the_exact_binomial_test_of_the_disagreements(ahead, behind, same):
    differences = np.repeat([1, -1, 0], [ahead, behind, same])
    assert mcnemar(differences) == pytest.approx(stats.binomtest(ahead, ahead + behind).pvalue)


def test_no_difference_is_no_evidence():
    zeros = np.zeros(10)
    assert mcnemar(zeros) == paired_bootstrap(zeros) == corrected_t(zeros, 10, 90) == 1


def test_the_corrected_t_test_shrinks_students_statistic_by_the_overlap_of_training_rows():
    differences = np.random.RandomState(0).normal(0.5, size=10)
    t = stats.ttest_1samp(differences, 0).statistic * np.sqrt(0.1 / (0.1 + 15 / 135))
    assert corrected_t(differences, 15, 135) == pytest.approx(2 * stats.t.sf(t, 9))


def test_folds_that_all_differ_by_the_same_count_are_judged_by_that_count():
    assert corrected_t(np.full(5, 1 / 30), 30, 120, of_shares=True) > 0.1
    assert corrected_t(np.full(5, 20 / 30), 30, 120, of_shares=True) < 0.001


@pytest.mark.parametrize("rows", [200, 100_000])
def test_the_bootstrap_agrees_with_students_test_on_normal_differences(rows):
    noise = np.random.RandomState(0).normal(size=rows)
    differences = noise - noise.mean() + 2 / np.sqrt(rows)
    expected = stats.ttest_1samp(differences, 0).pvalue
    assert paired_bootstrap(differences) == pytest.approx(expected, abs=0.02)


def test_the_bootstrap_resolves_a_lead_beyond_its_resamples():
    assert paired_bootstrap(np.random.RandomState(0).normal(1, size=200)) < 1e-12


def test_holm_steps_down_and_counts_the_tests_that_were_not_made():
    p_values = np.array([0.04, 0.01, 0.03])
    assert holm(p_values, 3) == pytest.approx([0.06, 0.03, 0.06])
    assert holm(p_values, 6) == pytest.approx([0.16, 0.06, 0.15])
