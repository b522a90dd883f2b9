"""Reads the stored judgements, and prints results as Markdown."""

import csv
from collections.abc import Sequence
from pathlib import Path

Row = dict[str, str]


def read_rows(path: Path) -> list[Row]:
    with path.open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE))


def name_of(repository: str) -> str:
    """Return the folder that `git clone` makes of owner/name."""
    return repository.rpartition("/")[2]


def rows_about(path: Path, checkout: Path) -> list[Row]:
    return [row for row in read_rows(path) if name_of(row["repository"]) == checkout.name]


def print_table(headings: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    print()
    for row in [headings, ["---"] * len(headings), *rows]:
        print("|", " | ".join(map(str, row)), "|")


def print_counts(headings: Sequence[str], counts: dict[str, list[int]]) -> None:
    """Print a row of numbers for each project, and their totals."""
    totals = [sum(column) for column in zip(*counts.values(), strict=True)]
    rows = [[name, *numbers] for name, numbers in [*counts.items(), ("total", totals)]]
    print_table(["project", *headings], rows)
