"""Has smem-tidy fix random faulty programs, and runs what it wrote for every admitted size.

An edited program must have no race, overrun or divergence, and must give the results of its correct
twin. The twin must be left as it is.
"""

import argparse
import json
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

from programs import BLOCKS, LARGEST_SIZE, draw

MAIN = """
#include <cstdio>
UNWATCHED void report(const char *name, void (*run)(int *, int, int)) {
  executor::Faults.clear();
  uint64_t digest = 0;
  for (int threads : {%s})
    for (int n = 1; n <= %d; ++n) {
      int out[executor::MaxThreads];
      for (unsigned t = 0; t < executor::MaxThreads; ++t) out[t] = t * t %% 23;
      run(out, n, threads);
      for (int result : out) digest = digest * 31 + result;
    }
  printf("%%s %%lx", name, digest);
  for (const std::string &fault : executor::Faults) printf(" %%s", fault.c_str());
  puts("");
}
"""


def for_cpu(name: str, text: str) -> str:
    """Replace the syntax that is CUDA's own. Static arrays get their places in order."""
    starts = iter(range(0, 1024, 128))
    text = re.sub(
        r"extern __shared__ int (\w+)\[\];",
        r"int *\1 = executor::Shared + executor::StaticWords;",
        text,
    )
    text = re.sub(
        r"__shared__ int (\w+)\[\d+\];",
        lambda array: f"int *{array[1]} = executor::Shared + {next(starts)};",
        text,
    )
    text = re.sub(r"(\w+)<<<(.*?)>>>", r"executor::launch(\1, \2)", text)
    return f"namespace {name} {{\n{text}}}\n"


def execute(programs: dict[str, str], folder: Path) -> dict[str, tuple[str, list[str]]]:
    """Return a digest of each program's results, and the faults that it showed."""
    source, binary = folder / "all.cpp", folder / "all"
    calls = "".join(f'report("{name}", {name}::run);\n' for name in programs)
    source.write_text(
        '#include "Executor.h"\n'
        + "".join(for_cpu(name, text) for name, text in programs.items())
        + MAIN % (", ".join(map(str, BLOCKS)), LARGEST_SIZE)
        + f"int main() {{\n{calls}}}\n"
    )
    flags = [
        "-std=c++20",
        "-O1",
        "-fwrapv",
        "-w",
        "-U_FORTIFY_SOURCE",
        f"-I{Path(__file__).parent}",
    ]
    flags += ["-fsanitize-coverage=func,trace-loads,trace-stores", "-fno-sanitize-link-runtime"]
    subprocess.run(["clang++", *flags, source, "-o", binary], check=True)
    lines = subprocess.run([binary], check=True, capture_output=True, text=True).stdout
    return {name: (digest, faults) for name, digest, *faults in map(str.split, lines.splitlines())}


def fix(programs: dict[str, str], folder: Path) -> tuple[dict[str, str], set[str]]:
    """Return the programs after --fix, and the names of those that still have a finding."""
    folder.mkdir(parents=True)
    for name, text in programs.items():
        (folder / f"{name}.cu").write_text(text)
    command = ["smem-tidy", "--fix", "--format=json", "."]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode not in (0, 1):
        sys.exit(f"{folder}: exit status {done.returncode}\n{done.stderr}")
    remaining = {Path(found["file"]).stem for found in json.loads(done.stdout)["findings"]}
    return {name: (folder / f"{name}.cu").read_text() for name in programs}, remaining


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a new one, for the programs")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--programs", type=int, default=50)
    options = parser.parse_args()

    pairs = [draw(options.seed, number) for number in range(options.programs)]
    written = {f"right{n}": pair.right for n, pair in enumerate(pairs)}
    written |= {f"wrong{n}": pair.wrong for n, pair in enumerate(pairs)}
    after, remaining = fix(written, options.folder / "linted")
    edited = {f"fixed{n}": after[f"wrong{n}"] for n in range(len(pairs))}
    runs = execute(written | edited, options.folder)

    outcomes: Counter[str] = Counter()
    problems = []
    for number, pair in enumerate(pairs):
        right, wrong, fixed = (runs[f"{kind}{number}"] for kind in ("right", "wrong", "fixed"))
        is_edited = after[f"wrong{number}"] != pair.wrong
        is_faulty = wrong != right
        if right[1] or after[f"right{number}"] != pair.right:
            problems.append(f"right{number}.cu was edited, or has a fault: {right[1]}")
        if is_edited and (fixed != right or not is_faulty or f"wrong{number}" in remaining):
            problems.append(
                f"wrong{number}.cu ({pair.fault}) went from {wrong} to {fixed}, not {right}"
            )
        outcomes[
            f"repaired {pair.fault}" if is_edited else "left" if is_faulty else "harmless"
        ] += 1
    for problem in problems:
        print(options.folder / "linted" / problem, file=sys.stderr)
    for outcome, count in sorted(outcomes.items()):
        print(f"{outcome}: {count}")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
