import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mlcore
from mlcore.components.registry import Registry
from mlcore.data.loading import select_rows
from mlcore.data.selection import SELECT

LABELS = np.array(["10", "9", "2", "9"] * 25)
DATA = mlcore.make_dataset(np.arange(100.0), LABELS, is_test=np.arange(100) >= 80)


def select(data=DATA, seed=0, **parameters):
    return select_rows(data, {"seed": seed, "select": SELECT.check(parameters)}, Registry())


def test_labels_sort_as_numbers_only_when_all_are():
    assert DATA.schema.classes == ("2", "9", "10")
    assert select(positive="9").schema.classes == ("9", "rest")
    assert mlcore.make_dataset([0, 1, 2], ["10", "9", "x"]).schema.classes == ("10", "9", "x")


@pytest.mark.parametrize(("take", "sizes"), [(10, (10, 10)), (0.5, (40, 10)), (50, (50, 20))])
def test_take_applies_to_each_part(take, sizes):
    is_test = select(take=take).is_test
    assert ((~is_test).sum(), is_test.sum()) == sizes


def test_classes_are_kept_after_rows_are_taken():
    chosen = select(part="test", take=6, sample="first", classes=[10, 2])
    assert chosen.rows.tolist() == [80, 82, 84]
    assert chosen.labels(chosen.y).tolist() == ["10", "2", "10"]


def test_a_random_sample_follows_the_seed_and_keeps_row_order():
    first, again, other = (select(seed=seed, take=10).rows.tolist() for seed in (1, 1, 2))
    assert first == again == sorted(first) != other


@given(st.lists(st.integers(0, 4), min_size=2, max_size=200), st.integers(1, 200))
def test_a_stratified_sample_keeps_the_shares(labels, take):
    data = mlcore.make_dataset(np.arange(len(labels)), labels, task="classification")
    rows = select(data, take=take, sample="stratified").rows
    shares = np.bincount(labels, minlength=5) / len(labels)
    assert len(rows) == min(take, len(labels))
    assert np.abs(np.bincount(np.array(labels)[rows], minlength=5) - len(rows) * shares).max() < 2


def test_a_label_called_rest_can_be_the_positive_one():
    data = mlcore.make_dataset([0, 1, 2], ["rest", "run", "walk"])
    chosen = select(data, positive="rest")
    assert chosen.labels(chosen.y).tolist() == ["rest", "others", "others"]
