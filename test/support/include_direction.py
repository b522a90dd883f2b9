"""Checks that includes run one way. usage: include_direction.py ROOT"""

import re
import sys
from pathlib import Path

MODEL = ["checks/model/"]
LINK = [*MODEL, "checks/link/"]
KERNEL = [*MODEL, "checks/kernel/"]
SIMULATOR = [*KERNEL, "checks/simulator/"]
SOLVER = [*MODEL, "checks/solver/"]
PROVER = [*KERNEL, *SOLVER, "checks/prover/"]
RULES = [*SIMULATOR, "checks/rules/"]
VERDICT = [*MODEL, "checks/verdict/"]
ENGINE = [*RULES, *PROVER, *VERDICT, "checks/explore/"]
DIALECT = [*MODEL, "clang/", "checks/frontend/dialect/"]
LOWERING = [*DIALECT, "checks/frontend/lowering/"]
SUPPORT = [*MODEL, "clang/", "clang-tidy/", "tool/support/"]
FLAGS = [*SUPPORT, "tool/flags/"]
PROJECT = [*FLAGS, "checks/Analyze.h", "checks/frontend/dialect/", "tool/project/"]
RUN = [*PROJECT, "checks/link/", "checks/solver/Z3Process.h", "tool/run/"]

# What each folder may include, besides LLVM. The longest matching folder applies.
ALLOWED = {
    "checks/model/": MODEL,
    "checks/link/": LINK,
    "checks/kernel/": KERNEL,
    "checks/solver/": SOLVER,
    "checks/prover/": PROVER,
    "checks/simulator/": SIMULATOR,
    "checks/rules/": RULES,
    "checks/verdict/": VERDICT,
    "checks/explore/": ENGINE,
    "checks/frontend/dialect/": DIALECT,
    "checks/frontend/lowering/": LOWERING,
    "checks/frontend/host/": [*LOWERING, *LINK, "checks/frontend/host/"],
    "checks/frontend/declarations/": [*LOWERING, "checks/frontend/declarations/"],
    "checks/fixes/": [*LOWERING, "checks/kernel/", "checks/explore/", "checks/fixes/"],
    "checks/": ["checks/", "clang/", "clang-tidy/"],
    "tool/support/": SUPPORT,
    "tool/flags/": FLAGS,
    "tool/project/": PROJECT,
    "tool/run/": RUN,
    "tool/report/": [*RUN, "tool/report/"],
    "tool/edits/": [*RUN, "checks/fixes/Fingerprint.h", "tool/edits/"],
    "tool/": [*RUN, "tool/"],
}

root = Path(sys.argv[1])
problems = []
for path in sorted([*root.glob("checks/**/*"), *root.glob("tool/**/*")]):
    name = path.relative_to(root).as_posix()
    if path.suffix not in (".h", ".cpp") or name.startswith("checks/frontend/dialect/include/"):
        continue
    folder = max((f for f in ALLOWED if name.startswith(f)), key=len)
    for header in re.findall(r'^#include "(.+)"', path.read_text(), re.M):
        if not header.startswith(("llvm/", *ALLOWED[folder])):
            problems.append(f"{name} may not include {header}")
sys.exit("\n".join(problems) or None)
