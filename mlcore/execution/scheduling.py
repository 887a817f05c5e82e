"""Load each dataset once, and bundle the jobs that share a pass of the model."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from mlcore.components.registry import Registry
from mlcore.data.loading import DataLoader
from mlcore.dataset import Dataset
from mlcore.engine.outcome import Outcome, failure
from mlcore.engine.sharing import in_sharing_order, shared_work
from mlcore.errors import InputError
from mlcore.execution.provenance import Provenance
from mlcore.scoring.prediction import keeps_class_scores
from mlcore.storage.integrity import is_intact
from mlcore.storage.result import Result

_MOST_VALUES = 100_000_000


@dataclass(frozen=True, eq=False)
class Batch:
    data: Dataset
    jobs: list[Result]


def _batch_size(data: Dataset) -> int:
    """A batch holds the results of all its jobs at once, so large ones make it short."""
    classes = len(data.schema.classes)
    width = classes if classes and keeps_class_scores(len(data), classes) else 1
    return max(1, _MOST_VALUES // (len(data) * width))


class Schedule:
    """Iterates over batches, loading data only as they are asked for.

    Jobs that need no computing, because their data failed to load or `finished` holds their key,
    are in no batch; `merged_with` adds them.
    """

    def __init__(
        self, jobs: Sequence[Result], registry: Registry, finished: Mapping[str, list[Path]]
    ) -> None:
        self._settled: deque[tuple[str, Outcome]] = deque()
        self._loader, self._provenance = DataLoader(registry), Provenance(registry)
        self._finished = finished
        self._groups = in_sharing_order(
            jobs,
            lambda job: (*self._loader.identity(job.config), *shared_work(job.config, registry)),
        )
        self._errors: dict[tuple[str, str], BaseException] = {}
        if len({self._loader.identity(group[0].config) for group in self._groups}) == 1:
            # With one dataset, a fault in it is the user's to fix before anything is recorded.
            error = self._load(jobs[0])
            if isinstance(error, InputError):
                raise error

    def __len__(self) -> int:
        return len(self._groups)

    def __iter__(self) -> Iterator[Batch]:
        for group in self._groups:
            data = self._load(group[0])
            if not isinstance(data, Dataset):
                self._settled.extend((job.id, failure(job, data)) for job in group)
                continue
            pending = []
            for job in (self._provenance.stamp(job, data.fingerprint) for job in group):
                if earlier := self._earlier(job):
                    self._settled.append((job.id, Outcome(earlier)))
                else:
                    pending.append(job)
            size = _batch_size(data)
            for start in range(0, len(pending), size):
                yield Batch(data, pending[start : start + size])

    def merged_with(self, computed: Iterable[Outcome]) -> Iterator[tuple[str, Outcome]]:
        """The outcome of every job, with the job's id; `computed` holds those of the batches."""
        for outcome in chain(computed, [None]):
            while self._settled:
                yield self._settled.popleft()
            if outcome:
                yield outcome.result.id, outcome

    def _earlier(self, job: Result) -> Result | None:
        """A stored run that answers the job, and whose files are all as they were written."""
        for folder in filter(is_intact, self._finished.get(job.key, ())):
            earlier, name = Result.read(folder), job.config["name"]
            # A lone run is found by its own name, and a stored run is never rewritten.
            if job.sweep or not name or (earlier.config["name"] == name and not earlier.sweep):
                return replace(earlier, varied=job.varied)
        return None

    def _load(self, job: Result) -> Dataset | BaseException:
        identity = self._loader.identity(job.config)
        if identity not in self._errors:
            try:
                return self._loader.load(job.config)
            except (Exception, SystemExit) as error:
                self._errors[identity] = error
        return self._errors[identity]
