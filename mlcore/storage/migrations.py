"""How the records of earlier formats become those of today."""

from mlcore.labels import positive_label
from mlcore.storage.formats import Migrations, Record


def _result_from_1(record: Record) -> Record:
    data = record["data"]
    record["config"] |= {
        "rank_by": "r2" if data.get("task") == "regression" else "accuracy",
        **dict.fromkeys(["decision_threshold", "calibrate", "name"]),
        **dict.fromkeys(["log_target", "importance"], False),
    }
    # No id grouped rows unasked.
    for evaluator in (
        record["config"]["evaluator"],
        (record["config"]["tune"] or {}).get("evaluator"),
    ):
        if evaluator and evaluator["name"] in ("holdout", "swap", "kfold", "curve", "loo"):
            evaluator["groups"] = evaluator.get("groups") or "none"
    if data:
        sizes = [figures["support"] for figures in record["per_class"]]
        chosen = record["config"]["select"]["positive"]
        data["positive"] = chosen or positive_label(data["classes"], sizes)
    # No column was read as dates, free text or numbers with a unit.
    if (dataset := record["config"]["dataset"])["name"] in ("table", "memory"):
        dataset |= {"dates": [], "text": [], "units": []}
    # Unnamed columns were numbered with the label among them, and no row counted as a summary.
    if dataset["name"] == "table":
        dataset |= {"names": [], "drop_rows": []}
    if (model := record["config"]["model"])["name"] == "svm":
        model |= {"class_weight": None, "scale_target": False}
    if evaluation := record["evaluation"]:
        evaluation["dependence"] = "groups" if evaluation["grouped"] else "none"
        evaluation["is_swap"] = record["config"]["evaluator"]["name"] == "swap"
    return record


RESULT: Migrations = {1: _result_from_1}
