"""Times smem-tidy, Clang's parse and nvcc on the same files, and prints ratios and peak memory.

It works on a copy of FOLDER, on one core. docs/results.md has the method.
"""

import argparse
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from tables import print_table
from timing import (
    Cost,
    Source,
    argument_parser,
    keep_to_one_core,
    lint_command,
    measure,
    parse_command,
    sources_of,
)

KERNEL_BODY = re.compile(rb"__global__[^{;]*\{")
PARSE, NVCC = "clang++ -fsyntax-only", "nvcc -c"
COLD, EDITED, UNCHANGED = "smem-tidy --no-cache", "smem-tidy, kernel edited", "smem-tidy, no change"


def for_nvcc(flags: list[str]) -> list[str]:
    kept = [flag for flag in flags if not flag.startswith("--no-system-header-prefix")]
    return ["-I" if flag in ("-iquote", "-idirafter") else flag for flag in kept]


def edit_loop(source: Source, lint: list[str]) -> Iterator[Cost]:
    """Changes the first kernel's body before each run. The first run only fills the cache."""
    path = Path(source.path)
    original = path.read_bytes()
    for edit in range(sys.maxsize):
        path.write_bytes(KERNEL_BODY.sub(rb"\g<0> (void)%d;" % edit, original, count=1))
        time.sleep(0.02)  # A file that is newer than the clock's last tick is not cached.
        cost = measure(lint)
        if edit > 0:
            yield cost


def time_source(source: Source, given: argparse.Namespace) -> dict[str, Cost]:
    def best(run: Callable[[], Cost]) -> Cost:
        return min((run() for _ in range(given.repeat)), key=lambda cost: cost.cpu)

    parse = parse_command(source, given)
    nvcc = [f"{given.toolkit}/bin/nvcc", "-arch=sm_80", *for_nvcc(source.flags), "-x", "cu"]
    nvcc += ["-c", source.path, "-o", "speed.o"]
    lint, cold = lint_command(source, given), lint_command(source, given, "--no-cache")

    costs = {PARSE: best(lambda: measure(parse)), COLD: best(lambda: measure(cold))}
    if not given.no_nvcc:
        costs[NVCC] = best(lambda: measure(nvcc))
    if KERNEL_BODY.search(Path(source.path).read_bytes()):
        edits = edit_loop(source, lint)
        costs[EDITED] = best(lambda: next(edits))
        costs[UNCHANGED] = best(lambda: measure(lint))
    return costs


def ratio_row(name: str, results: dict[str, dict[str, Cost]]) -> list[object] | None:
    """A compiler that gave up on a file did less work, so that file is left out."""
    pairs = [
        (costs[name], costs[PARSE])
        for costs in results.values()
        if name in costs and costs[PARSE].status == 0 and (name != NVCC or costs[name].status == 0)
    ]
    if not pairs:
        return None
    return [
        name,
        len(pairs),
        f"{statistics.median(own.cpu for own, _ in pairs):.3f}",
        f"{statistics.median(own.cpu / parse.cpu for own, parse in pairs):.2f}",
        f"{statistics.median(own.wall / parse.wall for own, parse in pairs):.2f}",
        f"{sum(own.cpu for own, _ in pairs) / sum(parse.cpu for _, parse in pairs):.2f}",
        f"{sum(own.wall for own, _ in pairs) / sum(parse.wall for _, parse in pairs):.2f}",
        f"{max(own.megabytes for own, _ in pairs):.0f}",
    ]


def report(results: dict[str, dict[str, Cost]]) -> None:
    rows = [ratio_row(name, results) for name in (PARSE, NVCC, COLD, EDITED, UNCHANGED)]
    ratios = ["Median CPU ratio", "Median wall ratio", "Total CPU ratio", "Total wall ratio"]
    header = ["Command", "Files", "Median CPU s", *ratios, "Peak MB"]
    print_table(header, [row for row in rows if row])
    for path, costs in results.items():
        if costs[COLD].status not in (0, 1):
            print(f"smem-tidy failed: {path}")


def report_scaling(sources: list[Source], given: argparse.Namespace) -> None:
    lint = [given.tool, "--no-cache", *(source.path for source in sources)]
    one, two = (measure([*lint, jobs, "--", *given.flags]).wall for jobs in ("-j1", "-j2"))
    print(f"-j1 {one:.1f} s, -j2 {two:.1f} s: {one / two:.2f} times faster")


def parse_arguments() -> argparse.Namespace:
    parser = argument_parser(__doc__)
    add = parser.add_argument
    add("--shared-only", action="store_true", help="take only files that say __shared__")
    add("--sample", type=int, metavar="N", help="take N files, the same each time")
    add("--no-nvcc", action="store_true", help="leave out nvcc, which takes the longest")
    add("--scaling", action="store_true", help="also compare -j1 with -j2")
    return parser.parse_args()


def main() -> None:
    given = parse_arguments()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = f"{scratch}/cache"
        unneeded = shutil.ignore_patterns(".git")
        os.chdir(shutil.copytree(given.folder, f"{scratch}/copy", symlinks=True, ignore=unneeded))
        subprocess.run(["chmod", "-R", "u+w", "."], check=True)
        sources = sources_of(given)
        if given.shared_only:
            sources = [s for s in sources if b"__shared__" in Path(s.path).read_bytes()]
        if given.sample:
            sources = random.Random(1).sample(sources, min(given.sample, len(sources)))
        if given.scaling:
            report_scaling(sources, given)
        keep_to_one_core()
        report({source.path: time_source(source, given) for source in sources})


if __name__ == "__main__":
    main()
