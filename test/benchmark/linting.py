"""Runs smem-tidy, and reads its JSON report."""

import json
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

NOT_ANALYZED = "smem-not-analyzed"


class BenchmarkError(Exception):
    """The benchmark cannot go on; the message says why."""


@dataclass(frozen=True, order=True)
class Place:
    """What tells one finding from another, from run to run."""

    file: str
    line: int
    check: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line} [{self.check}]"


@dataclass(frozen=True)
class Finding:
    place: Place
    kernel: str
    message: str


@dataclass(frozen=True)
class Kernel:
    name: str
    file: str
    line: int
    status: str  # Empty if it reaches no shared memory.
    through: str  # The file whose analysis gave the status.
    is_proved: bool  # In bounds and free of races.
    has_unreached_access: bool
    block: str  # As in the report; empty if it reaches no shared memory.


class Report:
    def __init__(self, text: str) -> None:
        data = json.loads(text)
        self.seconds: float = data["seconds"]
        self.failures = [f"{f['file']}: {f['message']}" for f in data["failures"]]
        self.findings = [
            Finding(Place(f["file"], f["line"], f["check"]), f["kernel"], f["message"])
            for f in data["findings"]
            if f["check"] != NOT_ANALYZED
        ]
        self.kernels = [
            Kernel(
                *(k["name"], k["file"], k["line"], k.get("status", ""), k.get("through", "")),
                {"bounds", "races"} <= set(k.get("proved", [])),
                any("reach the shared access" in r["message"] for r in k.get("reasons", [])),
                k.get("block", ""),
            )
            for k in data["kernels"] + data["kernels_without_shared_memory"]
        ]

    def findings_beyond(self, other: "Report") -> list[Finding]:
        known = {finding.place for finding in other.findings}
        return [finding for finding in self.findings if finding.place not in known]


@dataclass(frozen=True)
class Linter:
    program: Path
    jobs: int
    reports: Path  # Where the report of each whole project is kept.

    def run(self, root: Path, *arguments: str) -> str:
        """Lint from `root`, and return the JSON report with the time that it took."""
        command = [str(self.program), "--format=json", f"-j{self.jobs}", *arguments]
        if "--fix" not in arguments:
            command.append("--no-fix-notes")
        start = time.monotonic()
        done = subprocess.run(command, cwd=root, capture_output=True, check=False)
        if not done.stdout:
            complaint = done.stderr.decode(errors="replace").strip()
            raise BenchmarkError(f"no report on {root}: {complaint}")
        report = json.loads(done.stdout) | {"seconds": time.monotonic() - start}
        return json.dumps(report, indent=1)

    def lint(self, root: Path, *arguments: str) -> Report:
        return Report(self.run(root, *arguments))

    def lint_project(self, root: Path, reuse: bool) -> Report:
        kept = self.reports / f"{root.name}.json"
        if not (reuse and kept.exists()):
            self.reports.mkdir(parents=True, exist_ok=True)
            kept.write_text(self.run(root))
        return Report(kept.read_text())
