"""Plants one fault at a time in a scratch copy of a project, and counts those that are found."""

import os
import random
import shutil
import subprocess
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from faults import Fault, faults_in, files_to_lint
from linting import Linter, Report
from repairs import COSTS, cost_of, patch_of
from sources import Project, Source
from tables import print_counts, rows_about

DETECTION = ["found", "missed", "harmless", "harmless but flagged"]
REPAIR = ["repaired and compiled", "repaired and parsed", "not repaired", "broken by the fix"]


@dataclass(frozen=True)
class Plan:
    sample: int | None  # How many faults to plant in each project; all if None.
    seed: int
    fix: bool
    only_at: list[str]  # As FILE:LINE; everywhere if empty.
    kind: str | None

    def choose(self, faults: list[Fault]) -> list[Fault]:
        chosen = [f for f in faults if not self.only_at or f"{f.file}:{f.line}" in self.only_at]
        chosen = [f for f in chosen if self.kind in (None, f.kind)]
        # A larger sample begins with the smaller one, whose judgements then still serve.
        random.Random(self.seed).shuffle(chosen)
        return sorted(chosen[: self.sample], key=lambda fault: (fault.file, fault.start))


@dataclass(frozen=True)
class Plot:
    """A scratch copy of a project."""

    linter: Linter
    project: Project
    before: Report
    root: Path

    @property
    def baseline(self) -> Path:
        return self.root.with_name("baseline.json")

    def compiles(self, file: str, root: Path) -> bool:
        headers = self.project.headers_of(file).items()
        folders = sorted({h.removesuffix(name) for h, name in headers if h.endswith(name)})
        command = ["nvcc", "-x", "cu", "-std=c++17", "-arch=sm_80", "--extended-lambda"]
        command += ["--expt-relaxed-constexpr", "--ptx", "-o", os.devnull, file]
        command += [f"-I./{folder}" for folder in folders]
        return subprocess.run(command, cwd=root, capture_output=True, check=False).returncode == 0

    def repair(self, file: str, planted: Report) -> str:
        after = self.linter.lint(self.root, "--fix", f"--baseline={self.baseline}", file)
        skipped = [sum(k.status == "skipped" for k in r.kernels) for r in (planted, after)]
        if after.failures or skipped[1] > skipped[0]:
            return "broken by the fix"
        if after.findings:
            return "not repaired"
        if shutil.which("nvcc"):
            if self.compiles(file, self.root):
                return "repaired and compiled"
            if self.compiles(file, self.project.root):
                return "broken by the fix"
        # nvcc, or a header that it needs, is missing.
        return "repaired and parsed"

    def changed(self) -> dict[str, Source]:
        copies = {file: Source(self.root / file) for file in self.project.sources}
        return {f: copy for f, copy in copies.items() if copy.text != self.project.sources[f].text}

    def restore(self) -> None:
        for file in self.changed():
            shutil.copyfile(self.project.root / file, self.root / file)

    def sow(self, fault: Fault) -> None:
        text = self.project.sources[fault.file].text
        text = text[: fault.start] + fault.replacement + text[fault.end :]
        (self.root / fault.file).write_bytes(text.encode("latin-1"))

    def judge_repair(self, fault: Fault, file: str, planted: Report) -> tuple[list[str], str]:
        """Return the outcomes, and how the edited files differ from the author's."""
        # The file's own findings are set aside, so that every edit is for the planted fault.
        self.restore()
        self.linter.run(self.root, f"--write-baseline={self.baseline}", file)
        self.sow(fault)
        unrepaired = {name: source.text for name, source in self.changed().items()}
        outcome = self.repair(file, planted)
        after = self.changed()
        if unrepaired == {name: source.text for name, source in after.items()}:
            return ["not repaired"], ""
        outcomes = [outcome]
        before = {name: self.project.sources[name] for name in after}
        if fault.kind == "barrier" and outcome.startswith("repaired"):
            outcomes.append(cost_of(fault, before, after))
        if COSTS[-1] in outcomes:
            # A race that the author left may share a cause with the planted one, and be mended too.
            self.restore()
            self.linter.run(self.root, "--fix", file)
            before = {name: Source(self.root / name) for name in after}
            outcomes[-1] = cost_of(fault, before, after)
        return outcomes, "" if COSTS[0] in outcomes else patch_of(before, after)

    def try_out(self, fault: Fault, harmless: bool, fix: bool) -> list[str]:
        """Plant the fault, print and return what comes of it, and restore the copy."""
        self.sow(fault)
        for file in files_to_lint(fault, self.project, self.before):
            report = self.linter.lint(self.root, file)
            if (new := report.findings_beyond(self.before)) or harmless:
                break
        if harmless:
            outcomes = ["harmless but flagged" if new else "harmless"]
        else:
            outcomes = ["found" if new else "missed"]
        patch = ""
        if fix and outcomes == ["found"]:
            more, patch = self.judge_repair(fault, file, report)
            outcomes += more
        self.restore()

        evidence = [str(finding.place) for finding in new[:1]] + report.failures
        where = f"{fault.kind} at {fault.file}:{fault.line}"
        details = "; ".join(evidence or [f"linted {file}"])
        print(f"{self.root.name}: {', '.join(outcomes)}: {where} ({details})")
        print(patch, end="", flush=True)
        return outcomes


def plant(linter: Linter, checkouts: list[Path], data: Path, plan: Plan) -> None:
    columns = DETECTION + (REPAIR + COSTS if plan.fix else [])
    counts = {}
    for checkout in checkouts:
        project = Project(checkout)
        rows = rows_about(data / "harmless.tsv", checkout)
        harmless = {(row["file"], int(row["line"])) for row in rows}
        faults = list(faults_in(project))
        chosen = plan.choose(faults)
        outcomes: Counter[str] = Counter()
        with tempfile.TemporaryDirectory() as scratch:
            root = Path(scratch, checkout.name)
            shutil.copytree(checkout, root, ignore=shutil.ignore_patterns(".git"))
            plot = Plot(linter, project, linter.lint_project(checkout, reuse=True), root)
            for fault in chosen:
                outcomes.update(plot.try_out(fault, (fault.file, fault.line) in harmless, plan.fix))
        counts[checkout.name] = [len(faults), len(chosen), *(outcomes[c] for c in columns)]
    print_counts(["sites", "planted", *columns], counts)
