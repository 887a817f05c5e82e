"""How the records of earlier formats become those of today."""

from mlcore.storage.formats import Migrations, Record


def _result_from_1(record: Record) -> Record:
    if evaluation := record["evaluation"]:
        evaluation["dependence"] = "groups" if evaluation["grouped"] else "none"
        evaluation["is_swap"] = record["config"]["evaluator"]["name"] == "swap"
    return record


RESULT: Migrations = {1: _result_from_1}
