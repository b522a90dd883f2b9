"""Finds the files of a project on which smem-tidy spends the most beyond parsing them.

It exits with 1 if one is over the target. docs/results.md has the method.
"""

import argparse
import os
import re
import sys
from dataclasses import dataclass

from tables import print_table
from timing import (
    Source,
    argument_parser,
    keep_to_one_core,
    lint_command,
    measure,
    parse_command,
    sources_of,
)

TARGET_SECONDS, TARGET_MEGABYTES = 5, 300
SHOWN = 5
OWN_PARSE = re.compile(r"^profile: parse +([\d.]+) s +(\d+) MB$", re.MULTILINE)


@dataclass(frozen=True)
class Excess:
    path: str
    parse_seconds: float
    seconds: float
    megabytes: float

    def is_over(self, share_of_target: float = 1) -> bool:
        return self.seconds > share_of_target * TARGET_SECONDS or self.megabytes > TARGET_MEGABYTES


def measure_excess(source: Source, given: argparse.Namespace) -> Excess:
    lint = measure(lint_command(source, given, "--no-cache"))
    own_parse = OWN_PARSE.search(lint.messages)
    if lint.status not in (0, 1) or not own_parse:
        sys.exit(f"error: smem-tidy failed on {source.path}:\n{lint.messages}")
    cpu, megabytes = float(own_parse[1]), float(own_parse[2])
    if given.baseline == "clang":
        parse = measure([*parse_command(source, given), "-ferror-limit=0"])
        cpu, megabytes = parse.cpu, parse.megabytes
    return Excess(source.path, cpu, lint.cpu - cpu, lint.megabytes - megabytes)


def best_excess(source: Source, given: argparse.Namespace) -> Excess:
    """Only a file that comes near the target is worth timing again."""
    runs = [measure_excess(source, given)]
    if runs[0].is_over(share_of_target=0.7):
        runs += [measure_excess(source, given) for _ in range(given.repeat - 1)]
    return min(runs, key=lambda run: run.seconds + run.parse_seconds)


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument(
        "--baseline",
        choices=["own", "clang"],
        default="own",
        help="smem-tidy's first parse in the same run (default), or Clang, which needs all headers",
    )
    given = parser.parse_args()
    os.chdir(given.folder)
    os.environ["SMEM_TIDY_PROFILE"] = "1"
    keep_to_one_core()
    files = [best_excess(source, given) for source in sources_of(given)]
    slowest = sorted(files, key=lambda file: -file.seconds)[:SHOWN]
    largest = sorted(files, key=lambda file: -file.megabytes)[:1]
    rows = [
        [file.path, f"{file.parse_seconds:.1f}", f"{file.seconds:+.1f}", f"{file.megabytes:+.0f}"]
        for file in dict.fromkeys(slowest + largest)
    ]
    print_table(["File", "Parse, s", "Beyond it, s", "Beyond it, MB"], rows)
    over = sum(file.is_over() for file in files)
    print(f"{over} of {len(files)} files are over {TARGET_SECONDS} s or {TARGET_MEGABYTES} MB")
    sys.exit(1 if over else 0)


if __name__ == "__main__":
    main()
