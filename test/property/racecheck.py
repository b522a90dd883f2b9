"""Compares smem-tidy with racecheck on random kernels, in two steps, since a GPU host has no Clang.

write FOLDER    Lints the kernels, and leaves their program and the verdicts in the folder.
compare FOLDER  Builds that program, runs it under racecheck, and names each disagreement.
"""

import argparse
import json
import re
import subprocess
from collections import Counter
from pathlib import Path

from generator import Family, generate
from oracle import World, faults
from spelling import Style
from verdicts import lint


def write(folder: Path, seed: int, count: int) -> None:
    kernels = generate(seed, count, Family.CONTAINED)
    outcomes = {}
    for kernel, verdict in zip(kernels, lint(kernels, Style.PLAIN, folder), strict=True):
        silence = "silent on a harmless race" if faults(kernel, World()) else "silent"
        outcomes[f"k{kernel.number}"] = "reports" if verdict.findings else silence
    (folder / "verdicts.json").write_text(json.dumps(outcomes))


def compare(folder: Path) -> None:
    # With -G every access of the source is one of the program.
    subprocess.run(["nvcc", "-G", "-arch=native", "-w", "plain.cu"], cwd=folder, check=True)
    command = ["compute-sanitizer", "--tool=racecheck", "--print-limit=0", "./a.out"]
    log = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False).stdout
    (folder / "racecheck.log").write_text(log)
    if "RACECHECK SUMMARY" not in log:
        raise SystemExit(f"racecheck did not finish:\n{log}")
    flagged = set(re.findall(r"access at (k\d+)\(", log))
    outcomes: Counter[str] = Counter()
    for name, verdict in json.loads((folder / "verdicts.json").read_text()).items():
        outcome = f"smem-tidy {verdict}, racecheck {'reports' if name in flagged else 'silent'}"
        outcomes[outcome] += 1
        if (verdict == "reports") != (name in flagged):
            print(f"{name}: {outcome}")
    for outcome, count in sorted(outcomes.items()):
        print(f"{count} kernels: {outcome}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("step", choices=["write", "compare"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=3)
    parser.add_argument("--kernels", type=int, default=300)
    options = parser.parse_args()
    if options.step == "write":
        write(options.folder, options.seed, options.kernels)
    else:
        compare(options.folder)
