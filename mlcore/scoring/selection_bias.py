"""How much the best of several scores flatters its model, because luck helped to pick it."""

from collections.abc import Sequence

import numpy as np

from mlcore.dataset import Array

_RESAMPLES = 1000
_MOST_BLOCKS = 200


def optimism(merits: Sequence[Array]) -> float:
    """The bootstrap bias correction of Tsamardinos and others, from each run's merit on each row.

    Each resample picks a winner, which is then scored on the rows that the resample left out.
    """
    # Many rows are resampled in interleaved blocks, so that the cost does not grow with them.
    block = np.arange(len(merits[0])) % _MOST_BLOCKS
    best = max(merits, key=np.mean)
    # Taken as leads over the best, the rows' own difficulty adds no noise.
    leads = np.column_stack([np.bincount(block, merit - best) for merit in merits])
    sizes, count = np.bincount(block), len(leads)
    drawn = np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), _RESAMPLES)
    winners, left_out = (drawn @ leads).argmax(axis=1), drawn == 0
    return max(0.0, -float((leads.T[winners] * left_out).sum() / (left_out @ sizes).sum()))
