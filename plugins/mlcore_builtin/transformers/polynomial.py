import math
from collections import Counter
from collections.abc import Sequence
from itertools import combinations_with_replacement
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

import mlcore
from mlcore_builtin.transformers._rows import as_rows

MOST_COLUMNS = 10_000
MOST_CELLS = 250_000_000


class Polynomial(TransformerMixin, BaseEstimator):
    """Every product of up to `degree` columns, in the order of `PolynomialFeatures`.

    `indicators` names the source of each column of 0s and 1s, by position. A product of two with
    the same source is left out, since it is one of them again or zero. `scaled` are the positions
    whose values are no longer in the user's unit, which the name of a product then says.
    """

    stateless = True
    mixed_units = True

    def __init__(
        self,
        degree: int = 2,
        indicators: dict[int, str | None] | None = None,
        scaled: Sequence[int] = (),
    ) -> None:
        self.degree = degree
        self.indicators = indicators
        self.scaled = scaled

    def fit(self, X: Any, y: Any = None) -> Self:
        width = as_rows(self, X, fitting=True).shape[1]
        count = math.comb(width + self.degree, self.degree) - 1
        if count > max(MOST_COLUMNS, width):
            raise self._too_large(
                f"{count:,} columns from {width:,}; the limit is {MOST_COLUMNS:,}"
            )
        return self

    def _terms(self) -> list[tuple[int, ...]]:
        """The positions that each product multiplies; a term comes after its own beginning."""
        check_is_fitted(self)
        indicators = self.indicators or {}
        terms = []
        for degree in range(1, self.degree + 1):
            for term in combinations_with_replacement(range(self.n_features_in_), degree):
                sources = [indicators[position] for position in term if position in indicators]
                if len(set(sources)) == len(sources):
                    terms.append(term)
        return terms

    def transform(self, X: Any) -> mlcore.Array:
        rows, terms = as_rows(self, X), self._terms()
        if len(rows) * len(terms) > MOST_CELLS:
            size = f"{len(terms):,} columns of {len(rows):,} rows"
            raise self._too_large(f"{size}; the limit is {MOST_CELLS:,} cells")
        products = np.empty((len(terms), len(rows)))
        made = dict(zip(terms, products, strict=True))
        with np.errstate(over="ignore", invalid="ignore"):
            for term, product in made.items():
                product[:] = (
                    rows[:, term[0]] if len(term) == 1 else made[term[:-1]] * made[term[-1:]]
                )
        if not np.isfinite(products).all():
            raise self._too_large("numbers too large to hold")
        return products.T

    def get_feature_names_out(self, input_features: Any = None) -> mlcore.Array:
        terms = self._terms()
        given = input_features
        if given is None:
            given = [f"x{i}" for i in range(self.n_features_in_)]
        factors = [f"scaled {name}" if i in self.scaled else name for i, name in enumerate(given)]
        products = [
            " * ".join(factors[i] if n == 1 else f"{factors[i]}^{n}" for i, n in powers.items())
            for powers in map(Counter, terms[len(given) :])
        ]
        return np.array([*given, *products], dtype=object)

    def get_origins_out(self, origins: Sequence[mlcore.Origin]) -> list[mlcore.Origin]:
        products = [
            mlcore.Origin(None, "derived" if any(origins[i].has_unit for i in term) else "unitless")
            for term in self._terms()[len(origins) :]
        ]
        return [*origins, *products]

    def _too_large(self, made: str) -> mlcore.InputError:
        return mlcore.InputError(
            f"features.degree={self.degree} would make {made}. Lower it, or use fewer columns, as "
            "with inputs= or features=chain 'steps=[kbest,polynomial]'."
        )
