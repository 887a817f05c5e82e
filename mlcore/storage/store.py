"""Find stored runs and sweeps."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from mlcore.errors import InputError, listing, suggest
from mlcore.storage.ids import command_id, is_id
from mlcore.storage.result import Result
from mlcore.storage.sweeps import Sweep, best_run, skip


def is_sweep(folder: Path) -> bool:
    return (folder / "sweep.json").is_file()


def read(folder: Path) -> Result | Sweep:
    return Sweep.read(folder) if is_sweep(folder) else Result.read(folder)


@dataclass(frozen=True)
class RunStore:
    """A runs folder. Each run and each sweep is a folder in it, named by its id."""

    root: Path

    @classmethod
    def at(cls, runs_dir: str | os.PathLike[str] = "runs") -> "RunStore":
        return cls(Path(runs_dir).expanduser().absolute())

    def ids(self) -> list[str]:
        """Oldest first, with each sweep before its jobs."""
        names = os.listdir(self.root) if self.root.is_dir() else []  # noqa: PTH208
        return sorted(filter(is_id, names), key=lambda name: (command_id(name), len(name), name))

    def find(self, reference: str | os.PathLike[str] | None = None) -> Result | Sweep:
        """By id, folder, name, or a unique start or end of an id; None finds the latest."""
        ids = self.ids()
        if reference is None:
            if not ids:
                raise InputError(f"There are no runs in {self.root}. Run one, or set runs_dir=.")
            command = command_id(ids[-1])
            return read(self.root / (command if command in ids else ids[-1]))
        text = os.fspath(reference)
        folder = Path(text).expanduser().absolute()
        if text in ids:
            return read(self.root / text)
        if any(os.path.exists(folder / file) for file in ("sweep.json", "result.json")):
            return read(folder)
        names = self.names()
        if text in names:
            return read(self.root / names[text])
        matches = [name for name in ids if text and (name.startswith(text) or name.endswith(text))]
        # A sweep's id also starts the ids of all its jobs.
        if matches and all(name.startswith(matches[0]) for name in matches):
            return read(self.root / matches[0])
        if matches:
            raise InputError(f"{text} matches several runs: {listing(matches, 5)}.")
        latest = f" The latest is {ids[-1]}." if ids else " Set runs_dir= if they are elsewhere."
        hint = f" {suggest(text, names)}" if names else ""
        raise InputError(f"There is no run {text} in {self.root}.{latest}{hint}")

    def find_run(self, reference: str | os.PathLike[str]) -> Result:
        found = self.find(reference)
        if isinstance(found, Sweep):
            best = best_run(found.results())
            example = f", such as the best, {best.id}" if best else ""
            raise InputError(f"{reference} is a sweep. Name one of its runs{example}.")
        return found

    def names(self) -> dict[str, str]:
        """The id of the latest run or sweep that was given each name."""
        named = (
            (record.given_name if isinstance(record, Sweep) else record.config["name"], record.id)
            for record in self.commands()
        )
        return {name: identity for name, identity in named if name}

    def commands(self) -> Iterator[Result | Sweep]:
        """Sweeps and lone runs, oldest first. A job counts as lone if its sweep is not here."""
        ids = self.ids()
        parents = set(ids)
        return self._read(i for i in ids if command_id(i) == i or command_id(i) not in parents)

    def sweeps(self) -> Iterator[Sweep]:
        """Newest first, each read only when it is reached."""
        records = self._read(name for name in reversed(self.ids()) if is_sweep(self.root / name))
        return (record for record in records if isinstance(record, Sweep))

    def latest_sweep(self) -> Sweep:
        if latest := next(self.sweeps(), None):
            return latest
        raise InputError(f"There is no sweep in {self.root}. Run one with -m, or name runs by id.")

    def records(self, prefix: str = "") -> Iterator[Result | Sweep]:
        """Everything whose id has the prefix."""
        return self._read(name for name in self.ids() if name.startswith(prefix))

    def finished_by_key(self) -> dict[str, list[Path]]:
        """The folders of the finished runs with each `Result.key`, latest first."""
        folders: dict[str, list[Path]] = {}
        for record in self.records():
            if isinstance(record, Result) and record.status == "finished":
                folders.setdefault(record.key, []).insert(0, self.root / record.id)
        return folders

    def _read(self, ids: Iterable[str]) -> Iterator[Result | Sweep]:
        """A damaged folder is named and passed over."""
        for name in ids:
            try:
                record = read(self.root / name)
                if record.id != name:
                    raise InputError(f"{self.root / name} holds another run, {record.id}.")
                yield record
            except InputError as error:
                skip(str(error))
