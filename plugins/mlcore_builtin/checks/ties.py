"""Whether the spelling of the labels decided any predictions."""

from mlcore import Result


def tied_votes(result: Result) -> list[str]:
    """A note when tied kNN votes went to the label that sorts first."""
    config, scores = result.config, result.predictions.class_scores
    model = config["model"]
    if model["name"] != "knn" or model.get("ties") != "smallest" or scores is None:
        return []
    if config["decision_threshold"] is not None or config["calibrate"]:
        return []
    if (scores == scores.max(axis=1, keepdims=True)).sum(axis=1).max() == 1:
        return []
    # Without a count, the jobs of a sweep over k share one note.
    return [
        "A tied vote went to the label that sorts first, so renaming the classes could change the "
        "score. With ties=nearest, the nearest neighbour decides."
    ]
