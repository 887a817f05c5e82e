import numpy as np
import pytest

import mlcore


@pytest.fixture
def data():
    return mlcore.make_dataset(
        [[1.5, 1, 0.5], [np.nan, np.nan, np.nan]],
        ["a", "b"],
        columns=["size", "town", "day"],
        categories={"town": ["Oslo", "Rome"]},
        dates=["day"],
        unused={"patient": np.array([7, 8])},
    )


@pytest.mark.parametrize("hidden", [[], ["town", "day"]])
def test_any_column_reads_as_the_user_knows_it(data, hidden):
    data = data.without(hidden)
    np.testing.assert_array_equal(data.column(0), [1.5, np.nan])
    assert data.column("town").tolist() == ["Rome", None]
    assert data.column("day").astype("datetime64[h]").astype(str).tolist() == [
        "1970-01-01T12",
        "NaT",
    ]
    assert data.column("patient").tolist() == [7, 8]


def test_a_misspelled_column_is_matched_with_unused_ones_too(data):
    with pytest.raises(mlcore.InputError, match=r"groups: there is no column 'patent'.*patient"):
        data.column("patent", "groups")
