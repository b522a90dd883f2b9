"""Holds the prover to a brute-force oracle on random kernels, and fails on any false proof."""

import argparse
import json
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

from executor import broken_properties
from programs import PRELUDE, Undefined, generate, source_of

PROPERTIES = ("bounds", "races", "barriers")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the program, and for each failing kernel")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--kernels", type=int, default=100)
    options = parser.parse_args()

    kernels = generate(options.seed, options.kernels)
    options.folder.mkdir(parents=True, exist_ok=True)
    path = options.folder / "all.cu"
    path.write_text(PRELUDE + "".join(map(source_of, kernels)))
    command = ["smem-tidy", "--no-cache", "--no-fix-notes", "--format=json", str(path)]
    done = subprocess.run(
        command,
        env=os.environ | {"SMEM_TIDY_TRACE": "1"},
        capture_output=True,
        text=True,
        check=False,
    )
    proved = {entry["name"]: set(entry["proved"]) for entry in json.loads(done.stdout)["kernels"]}

    # The tool withdraws a proof that a run contradicts, which would hide it from the oracle.
    wrong = [line for line in done.stderr.splitlines() if "contradicts the proof" in line]
    counts = Counter()
    for kernel in kernels:
        try:
            broken = broken_properties(kernel)
        except Undefined:
            continue
        for name in PROPERTIES:
            counts[
                name,
                "faulty"
                if name in broken
                else "proved"
                if name in proved[kernel.name]
                else "unproved",
            ] += 1
        if false := broken & proved[kernel.name]:
            own = options.folder / f"{kernel.name}.cu"
            own.write_text(PRELUDE + source_of(kernel))
            wrong.append(f"{own}: a false proof of {', '.join(sorted(false))}")
    for name in PROPERTIES:
        print(
            f"{name}: "
            + ", ".join(f"{counts[name, how]} {how}" for how in ("proved", "unproved", "faulty"))
        )
    print("\n".join(wrong), file=sys.stderr)
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
