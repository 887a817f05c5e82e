"""What the engine collects from one model config over the splits."""

from dataclasses import dataclass, field
from typing import Any

from mlcore.scoring.prediction import Prediction
from mlcore.splits import Evaluation


@dataclass
class ModelOutput:
    by_split: list[Prediction] = field(default_factory=list)
    """For each split's test rows; leave-one-out may deliver them all as one."""
    learned: dict[str, Any] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    tuned: list[dict[str, Any]] = field(default_factory=list)
    features_learned: dict[str, Any] = field(default_factory=dict)

    def pooled(self, evaluation: Evaluation) -> Prediction:
        """For the rows of `Splitting.scored`."""
        if evaluation.is_leave_one_out:
            return Prediction.join(self.by_split)
        pairs = zip(self.by_split, evaluation.splits, strict=True)
        return Prediction.join([part for part, split in pairs if split.scored])

    def extend(self, later: "ModelOutput") -> None:
        if not self.by_split:
            self.learned, self.features_learned = later.learned, later.features_learned
        self.by_split += later.by_split
        self.notes += [note for note in later.notes if note not in self.notes]
        self.tuned += later.tuned
