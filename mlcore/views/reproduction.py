"""What `mlcore rerun` found."""

from collections.abc import Sequence

from mlcore.comparison.reproduction import Reproduction
from mlcore.errors import counted
from mlcore.views.phrases import score_text


def describe_reproductions(stored_id: str, new_id: str, checked: Sequence[Reproduction]) -> str:
    differing = [item for item in checked if item.difference]
    if not differing:
        runs = f"all {counted(len(checked), 'run')}" if len(checked) > 1 else _score(checked[0])
        lines = [f"{stored_id} reproduces, with the same predictions ({runs})."]
    elif len(checked) == 1:
        lines = [f"{stored_id} does not reproduce: {_difference(checked[0])}."]
    else:
        lines = [f"{stored_id} does not reproduce in {len(differing):,} of {len(checked):,} runs."]
        lines += [f"  {item.stored.name}: {_difference(item)}" for item in differing]
    changes = dict.fromkeys(change for item in checked for change in item.changes)
    if changes:
        lines += ["Changed since:", *(f"  {change}" for change in changes)]
    elif any(not (item.stored.error or item.repeated.error) for item in differing):
        lines.append(
            "No change shows in the data, code or recorded versions. A component may draw random "
            "numbers without the seed, or use another package that changed."
        )
    elif not differing:
        lines.append("The data, code and package versions are unchanged.")
    return "\n".join([*lines, f"The repeat is stored as {new_id}."])


def _score(item: Reproduction) -> str:
    return f"{item.stored.headline} {score_text(item.stored, item.stored.score)}"


def _difference(item: Reproduction) -> str:
    if item.stored.error or item.repeated.error:
        return str(item.difference).rstrip(".")
    return f"{item.difference} ({_score(item)}, now {score_text(item.stored, item.repeated.score)})"
