"""How the records of earlier formats become those of today."""

from mlcore.labels import positive_label
from mlcore.storage.formats import Migrations, Record


def current_config(config: Record) -> Record:
    """A stored `config.yaml` has no version number, but only format 1 lacks `rank_by`."""
    return config if "rank_by" in config else _config_from_1(config)


def _config_from_1(config: Record) -> Record:
    """Spell out what format 1 did, wherever today's default does something else."""
    config |= {
        "rank_by": "auto",
        **dict.fromkeys(["decision_threshold", "calibrate", "name"]),
        **dict.fromkeys(["log_target", "importance"], False),
    }
    dataset, model = config["dataset"], config["model"]
    if dataset["name"] in ("table", "memory"):
        dataset |= {"dates": [], "text": [], "units": []}
    if dataset["name"] == "table":
        dataset |= {"names": [], "drop_rows": []}
    if model["name"] == "svm":
        model |= {"class_weight": None, "scale_target": False}
    for evaluator in (config["evaluator"], (config["tune"] or {}).get("evaluator")):
        if evaluator and evaluator["name"] in ("holdout", "swap", "kfold", "curve", "loo"):
            evaluator["groups"] = evaluator.get("groups") or "none"
    return config


def _result_from_1(record: Record) -> Record:
    config, data, evaluation = (
        _config_from_1(record["config"]),
        record["data"],
        record["evaluation"],
    )
    config["rank_by"] = "r2" if data.get("task") == "regression" else "accuracy"
    if data:
        sizes = [figures["support"] for figures in record["per_class"]]
        data["positive"] = config["select"]["positive"] or positive_label(data["classes"], sizes)
    if evaluation:
        evaluation["dependence"] = "groups" if evaluation["grouped"] else "none"
        evaluation["is_swap"] = config["evaluator"]["name"] == "swap"
    return record


RESULT: Migrations = {1: _result_from_1}
