"""Measures smem-tidy on real projects. docs/results.md has the method."""

import argparse
import os
import sys
from pathlib import Path

from history import replay
from linting import BenchmarkError, Linter
from planting import Plan, plant
from survey import survey

HERE = Path(__file__).resolve().parent
BUILD = HERE.parents[1] / "build"


def parse_arguments() -> argparse.Namespace:
    common = argparse.ArgumentParser(add_help=False)
    add = common.add_argument
    add("folder", type=Path, help="holds a checkout of each project, named as git clone names it")
    add("names", nargs="*", metavar="name", help="the projects to take (default: all)")
    add("--tool", type=Path, default=BUILD / "bin" / "smem-tidy", help="the program to measure")
    add("--data", type=Path, default=HERE / "data", help="the stored judgements")
    add("--reports", type=Path, default=BUILD / "reports", help="where reports are kept")
    add("-j", "--jobs", type=int, default=os.cpu_count(), help="files to lint at a time")

    parser = argparse.ArgumentParser(prog="test/benchmark", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    add = commands.add_parser("survey", parents=[common], help="lint whole projects").add_argument
    add("--reuse", action="store_true", help="take the kept reports instead of linting")
    add = commands.add_parser("plant", parents=[common], help="plant faults").add_argument
    add("--sample", type=int, metavar="N", help="plant only N faults in each project")
    add("--seed", type=int, default=1, help="picks the sample")
    add("--at", action="append", default=[], metavar="FILE:LINE", help="plant only here")
    add("--kind", choices=["barrier", "bytes"], help="plant only these")
    add("--fix", action="store_true", help="also repair what is found")
    commands.add_parser("history", parents=[common], help="replay real fixes from git clones")
    return parser.parse_args()


def checkouts_in(folder: Path, names: list[str]) -> list[Path]:
    present = {path.name: path.absolute() for path in sorted(folder.iterdir()) if path.is_dir()}
    missing = [name for name in names if name not in present]
    if missing or not present:
        raise BenchmarkError(f"{folder} holds no checkout of {', '.join(missing) or 'anything'}")
    return [present[name] for name in names or present]


def main() -> None:
    given = parse_arguments()
    linter = Linter(given.tool.absolute(), given.jobs, given.reports)
    try:
        checkouts = checkouts_in(given.folder, given.names)
        if given.command == "survey":
            survey(linter, checkouts, given.data, given.reuse)
        elif given.command == "plant":
            plan = Plan(given.sample, given.seed, given.fix, given.at, given.kind)
            plant(linter, checkouts, given.data, plan)
        else:
            replay(linter, checkouts, given.data)
    except (BenchmarkError, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
