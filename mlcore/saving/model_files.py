"""A run's `model` folder: `model.json` describes the data, and `steps.skops` holds the steps."""

import json
import os
from dataclasses import asdict
from pathlib import Path
from typing import Any

from mlcore.components.registry import Registry
from mlcore.engine.pipeline import FittedPipeline
from mlcore.errors import InputError, describe_error
from mlcore.saving.trust import require_trusted
from mlcore.storage.files import durable
from mlcore.storage.formats import FORMAT_VERSION, read_record

FOLDER = "model"
_DESCRIPTION, _STEPS = "model.json", "steps.skops"


def save_model(pipeline: FittedPipeline, folder: Path) -> None:
    """Write the pipeline into a run's folder."""
    import skops.io

    pipeline = pipeline.with_schema(pipeline.schema.without_texts())
    try:
        steps = skops.io.dumps(dict(vars(pipeline)))
        # Better to learn now than on the day that the model is needed.
        skops.io.loads(steps, skops.io.get_untrusted_types(data=steps))
    except Exception as error:
        raise InputError(
            f"save=true: this model cannot be stored without pickle ({describe_error(error)}). "
            "Its state must be arrays, numbers, containers and importable classes."
        ) from None
    (folder / FOLDER).mkdir()
    with (folder / FOLDER / _STEPS).open("wb") as file:
        file.write(steps)
        file.flush()
        os.fsync(file.fileno())
    with durable(folder / FOLDER / _DESCRIPTION) as description:
        json.dump({"format_version": FORMAT_VERSION, **asdict(pipeline.schema)}, description)


def load_model(model_folder: Path, registry: Registry) -> FittedPipeline:
    """Open a `model` folder; `registry` tells whose types are trusted."""
    import skops.io

    try:
        read_record(model_folder / _DESCRIPTION, {})
        # Read once, so that what is loaded is what was checked.
        steps = (model_folder / _STEPS).read_bytes()
        names = skops.io.get_untrusted_types(data=steps)
        require_trusted(names, registry)
        fields: dict[str, Any] = skops.io.loads(steps, names)
        return FittedPipeline(**fields)
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"{model_folder} cannot be read: {describe_error(error)}") from None
