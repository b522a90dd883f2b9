"""Lints generated kernels, and puts the findings in terms that do not depend on their spelling."""

import json
import os
import re
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

from kernels import Kernel
from spelling import RENAMES, Source, Style

ORIGINAL_NAMES = {new: old for old, new in RENAMES.items()}
ASSUMPTION = "smem-unstated-assumption"


@dataclass(frozen=True)
class Finding:
    check: str
    array: str
    statements: frozenset[int | None]  # None for a line that holds no generated access.
    threads: frozenset[int]
    element: int = field(compare=False)
    size: int | None = field(compare=False)  # The value of `n`, if the witness needs one.


@dataclass
class Verdict:
    status: str
    findings: list[Finding] = field(default_factory=list)
    excused: set[int | None] = field(default_factory=set)  # Statements that need an assumption.


def threads_named(message: str, kernel: Kernel) -> frozenset[int]:
    places = re.findall(r"thread \(?(\d+)(?:, (\d+)\))?", message)
    return frozenset(int(x) + int(y or 0) * kernel.block[0] for x, y in places)


def read_finding(found: dict, kernel: Kernel, source: Source) -> Finding:
    others = [n for n in found["notes"] if re.match("(read|written|updated) here", n["message"])]
    element = re.search(r"\[(-?\d+)\]'", found["message"])
    size = re.search(r"\bargc = (\d+)", " ".join(note["message"] for note in found["notes"]))
    return Finding(
        found["check"],
        ORIGINAL_NAMES.get(found["variable"], found["variable"]),
        frozenset(source.statements.get(place["line"]) for place in [found, *others]),
        threads_named(found["message"], kernel),
        int(element[1]) if element else 0,
        int(size[1]) if size else None,
    )


def lint(
    kernels: list[Kernel], style: Style, folder: Path, disabled: str = "", possible: bool = False
) -> list[Verdict]:
    """Leaves the program in `folder`, and gives one verdict for each kernel."""
    source = Source(kernels, style)
    path = folder / f"{style.value}.cu"
    folder.mkdir(parents=True, exist_ok=True)
    path.write_text(source.text())
    command = ["smem-tidy", "--no-cache", "--no-fix-notes", "--format=json", str(path)]
    command += ["--possible", f"--checks={ASSUMPTION}"] if possible else []
    environment = os.environ | {"SMEM_TIDY_DISABLE": disabled}
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    if done.returncode not in (0, 1):
        sys.exit(f"{path}: exit status {done.returncode}\n{done.stderr}")
    report = json.loads(done.stdout)
    by_name = {f"k{kernel.number}": kernel for kernel in kernels}
    verdicts = {entry["name"]: Verdict(entry["status"]) for entry in report["kernels"]}
    for found in report["findings"]:
        name = found["kernel"]
        if found["check"] == ASSUMPTION:
            verdicts[name].excused |= {source.statements.get(n["line"]) for n in found["notes"]}
        else:
            verdicts[name].findings.append(read_finding(found, by_name[name], source))
    return [verdicts[name] for name in by_name]
