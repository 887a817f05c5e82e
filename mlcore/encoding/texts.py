"""Texts as a few numbers, by latent semantic analysis of their words or their spelling."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from mlcore.dataset import Array, Origin
from mlcore.encoding.column import most_frequent

_COMPONENTS = {"words": 64, "spelling": 30}
_ANALYZERS: dict[str, dict[str, Any]] = {
    # Thai, Japanese and Chinese have no spaces, so each of their characters is a word.
    "words": {"token_pattern": r"[\u0e00-\u0e7f\u3040-\u9fff]|[^\W\u0e00-\u0e7f\u3040-\u9fff]+"},
    "spelling": {"analyzer": "char_wb", "ngram_range": (3, 4)},
}
_MOST_TERMS = 10_000
# Together, the components spread as far as four standardized columns do.
_TOTAL_VARIANCE = 4


@dataclass(eq=False)
class Terms:
    """The leading singular directions of the training rows' TF-IDF weights.

    Terms are known only by their hashes, so that a saved model holds no one's words.
    """

    of: Literal["words", "spelling"]

    def fit_transform(self, values: Array, texts: Sequence[str]) -> Array:
        from sklearn.utils.extmath import randomized_svd

        counts, inverse = self._count(values, texts)
        repeats = np.bincount(inverse)
        rows_with_term = counts.sign().T @ repeats
        # A term of a single row says nothing about any other.
        self.terms = most_frequent(np.where(rows_with_term > 1, rows_with_term, 0), _MOST_TERMS)
        self.idf = np.log((1 + len(values)) / (1 + rows_with_term[self.terms])) + 1
        self.components = np.zeros((len(self.terms), 1), np.float32)
        weights = self._weigh(counts)
        if len(self.terms):
            by_row = weights.multiply(np.sqrt(repeats)[:, None]).tocsr()
            _, sizes, axes = randomized_svd(by_row, _COMPONENTS[self.of], n_iter=4, random_state=0)
            axes = axes[sizes > 1e-6 * sizes[0]].T
            variance = (weights @ axes)[inverse].var(axis=0).sum()
            factor = np.sqrt(_TOTAL_VARIANCE / variance) if variance > 1e-12 else 0
            self.components = np.ascontiguousarray(axes * factor, np.float32)
        return np.asarray(weights @ self.components)[inverse]

    def transform(self, values: Array, texts: Sequence[str]) -> Array:
        counts, inverse = self._count(values, texts)
        return np.asarray(self._weigh(counts) @ self.components)[inverse]

    def columns(self, name: str, texts: Sequence[str]) -> list[tuple[str, Origin]]:
        width = self.components.shape[1]
        return [(f"{name}.{self.of}{i}", Origin(name, "text")) for i in range(width)]

    def _count(self, values: Array, texts: Sequence[str]) -> tuple[Any, Array]:
        """A sparse row of counts for each distinct text, and which of them each value has."""
        from sklearn.feature_extraction.text import HashingVectorizer

        codes, inverse = np.unique(values, return_inverse=True)
        distinct = ["" if np.isnan(code) else texts[int(code)] for code in codes]
        hashing = HashingVectorizer(alternate_sign=False, norm=None, **_ANALYZERS[self.of])
        return hashing.transform(distinct), inverse

    def _weigh(self, counts: Any) -> Any:
        from sklearn.preprocessing import normalize

        weights = counts[:, self.terms]
        weights.data = (1 + np.log(weights.data)) * self.idf[weights.indices]
        return normalize(weights, copy=False) if len(self.terms) else weights
