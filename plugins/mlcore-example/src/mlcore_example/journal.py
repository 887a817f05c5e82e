"""One line for every run, in a file that a spreadsheet opens."""

import csv

import mlcore


def add_to_journal(result: mlcore.Result) -> None:
    assert result.dir, "the hook is called once the run is stored"
    with (result.dir.parent / "journal.csv").open("a", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        if file.tell() == 0:
            writer.writerow(["id", "name", "status", "score"])
        writer.writerow([result.id, result.name, result.status, result.score])
