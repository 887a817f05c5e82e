"""Test rows that are too easy, being copies, or impossible, being of an unknown class."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from mlcore import Array, Dataset, Evaluation, listing, shell_argument

# Measured data has the odd repeat: Iris has one, and four in its UCI variant.
_FEWEST_COPIES = 5
_TOLERATED_SHARE = 0.05
_MOST_SPLITS = 10
_SAMPLE_ROWS = 2000


def duplicated_rows(data: Dataset, evaluation: Evaluation) -> Iterator[str]:
    """Test rows that are copies of training rows."""
    if evaluation.on_training_rows:
        return
    _, kind, counts = np.unique(_row_hashes(data), return_inverse=True, return_counts=True)
    tested, copied = np.zeros((2, len(data)), bool)
    if evaluation.is_leave_one_out:
        tested[:], copied[:] = True, counts[kind] > 1
    else:
        for split in islice((s for s in evaluation.splits if s.scored), _MOST_SPLITS):
            tested[split.test] = True
            trained = np.bincount(kind[split.train], minlength=len(counts))
            copied[split.test] = trained[kind[split.test]] > 0
    copies, tests = int(copied.sum()), int(tested.sum())
    if copies < _FEWEST_COPIES or copies <= _TOLERATED_SHARE * tests:
        return
    if copies / tests > 2 * _share_repeated_by_chance(data.X):
        yield (
            f"{copies:,} of {tests:,} test rows duplicate a training row, so the score may be too "
            "high. If they are copies, deduplicate=true keeps one of each in a table."
        )


def _row_hashes(data: Dataset) -> Array:
    """A random linear hash of each row's bytes and target."""
    X = np.ascontiguousarray(data.X)
    # Words of at most 32 bits leave each 64-bit product enough bits to tell rows apart.
    words = X.view(f"u{np.gcd(X[0].nbytes, 4)}")
    weights = np.random.default_rng(0).integers(2**64, size=words.shape[1] + 1, dtype=np.uint64)
    targets = np.unique(data.y, return_inverse=True)[1].astype(np.uint64)
    hashes: Array = np.einsum("ij,j->i", words, weights[1:]) + targets * weights[0]
    return hashes


def _share_repeated_by_chance(X: Array) -> float:
    """With few columns of few values, different cases often look alike."""
    sample = X[:: len(X) // _SAMPLE_ROWS + 1]
    two_rows_match = 1.0
    for column in sample.T:
        shares = np.unique(column, return_counts=True)[1] / len(column)
        two_rows_match *= float(shares @ shares)
    return 1 - (1 - two_rows_match) ** len(X)


def untrained_classes(data: Dataset, evaluation: Evaluation) -> Iterator[str]:
    """A test class that no training row has."""
    classes = np.array(data.schema.classes, dtype=object)
    if not len(classes):
        return

    def count(y: Array) -> Array:
        return np.bincount(y, minlength=len(classes))

    sizes = count(data.y)
    if evaluation.is_leave_one_out:
        untrained = sizes == 1
    else:
        untrained = np.zeros(len(classes), bool)
        for split in evaluation.splits:
            if split.scored:
                untrained |= (count(data.y[split.test]) > 0) & (count(data.y[split.train]) == 0)
    if not untrained.any():
        return
    others = classes[~untrained].tolist()
    fixes = []
    # Splitting groups or time at random would only trade this fault for a leak.
    if (sizes[untrained] > 1).all() and evaluation.dependence == "none":
        fixes.append("evaluator=kfold trains on every class")
    if len(others) > 1:
        kept = shell_argument("classes", others) if len(others) <= 10 else "'classes=[...]'"
        fixes.append(f"{kept} keeps only the others")
    yield (
        f"A test class was never trained on, so it cannot be predicted: "
        f"{listing(classes[untrained], 5)}. To fix it, "
        f"{', or '.join(fixes) or 'add rows of that class, or check target='}."
    )
