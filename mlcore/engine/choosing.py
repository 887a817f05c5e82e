"""What each split chooses from its own training rows: tuned values, a threshold, a calibration."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mlcore.components.registry import Registry
from mlcore.config.tuning import candidates, inner_evaluator
from mlcore.dataset import Dataset
from mlcore.engine.fold_cache import FoldCache
from mlcore.engine.folds import Splitting
from mlcore.engine.output_rule import OutputRule, apply_rule, fixed_rule, learn_rule
from mlcore.engine.pipeline import FittedPipeline, fit_pipeline
from mlcore.engine.predicting import predict_splits
from mlcore.engine.rank_by import ranking_metric, threshold_metric
from mlcore.engine.sharing import chooses_inside_splits, in_sharing_order, shared_work
from mlcore.errors import InputError
from mlcore.storage.records import Config


@dataclass(frozen=True, eq=False)
class Choice:
    values: dict[str, Any]
    """What was chosen, under full keys such as `model.k`."""
    config: Config
    """With the tuned values filled in, and no tuning."""
    rule: OutputRule


class Chooser:
    """Makes one config's choices for each split, once."""

    def __init__(self, config: Config, splitting: Splitting, registry: Registry) -> None:
        self.config, self.splitting, self.registry = config, splitting, registry
        self.metric = ranking_metric(config, splitting.data, splitting.evaluation, registry)
        self.is_nested = chooses_inside_splits(config)
        self.inner = inner_evaluator(config, splitting.evaluation, registry)
        self._choices: dict[int, Choice] = {}

    def for_split(self, index: int) -> Choice:
        if not self.is_nested:
            return Choice({}, self.config, fixed_rule(self.config))
        if index not in self._choices:
            self._choices[index] = self._choose(self._training(index))
        return self._choices[index]

    def pipeline(self, index: int | None = None) -> FittedPipeline:
        """Fitted as for that split or, to be saved, on all the rows."""
        data = self.splitting.data
        if index is None:
            training = data
            choice = self._choose(data) if self.is_nested else self.for_split(0)
            # A table that is complete today may have gaps when the saved model meets new rows.
            expect_gaps = not data.schema.image_shape
        else:
            training, choice = self._training(index), self.for_split(index)
            expect_gaps = data.has_gaps
        return fit_pipeline(choice.config, training, self.registry, choice.rule, expect_gaps)

    def _training(self, index: int) -> Dataset:
        return self.splitting.data.take(self.splitting.evaluation.splits[index].train)

    def _choose(self, training: Dataset) -> Choice:
        """Of equally good candidates, the first listed wins."""
        _, _, choice = max(self._try_candidates(training), key=lambda tried: (tried[0], -tried[1]))
        return choice

    def _try_candidates(self, training: Dataset) -> Iterator[tuple[float, int, Choice]]:
        """Each candidate's merit on held-out training rows, and its place in the grid."""
        registry, schema = self.registry, training.schema
        options = candidates(self.config, registry)
        inner: list[Config] = [{**option, "evaluator": self.inner} for _, option in options]
        groups = in_sharing_order(
            range(len(inner)), lambda i: shared_work(inner[i], registry, True)
        )
        without_parts = replace(training, is_test=np.zeros(len(training), bool))
        cache = FoldCache(without_parts, registry, reused=len(groups) > 1)
        try:
            splitting = cache.splitting(inner[0])
        except InputError as error:
            hint = "; its parameters are set as tune.evaluator.NAME" if self.config["tune"] else ""
            raise InputError(
                f"The inner evaluator, {self.inner['name']}, cannot split the {len(training):,} "
                f"training rows{hint}. {error}"
            ) from None
        positions, fold_numbers = splitting.scored
        actual = training.y[positions]
        to_cut_by = self.metric
        if self.config["decision_threshold"] == "auto":
            to_cut_by = threshold_metric(self.metric, training, registry)
        for group in groups:
            folds = cache.folds(inner[group[0]])
            outputs = predict_splits(folds, [inner[i]["model"] for i in group], describe=False)
            for place, output in zip(group, outputs, strict=True):
                (values, config), held_out = options[place], output.pooled(splitting.evaluation)
                rule = learn_rule(config, actual, held_out, schema, to_cut_by)
                if "score_threshold" in rule:
                    values = {**values, "decision_threshold": rule["score_threshold"]}
                merit = self.metric.merit(actual, apply_rule(rule, held_out, schema), fold_numbers)
                yield merit, place, Choice(values, config, rule)
