"""Lints a file before and after each public commit that fixed a shared-memory fault in it."""

import os
import re
import subprocess
import tempfile
from pathlib import Path

from linting import BenchmarkError, Linter
from sources import SUFFIXES
from tables import Row, name_of, print_table, read_rows


def export(clone: Path, revision: str, folder: Path) -> None:
    """Write the sources of a revision into `folder`, and leave the clone as it is."""
    environment = os.environ | {"GIT_INDEX_FILE": str(folder / ".index")}

    def git(*arguments: str, given: bytes = b"") -> bytes:
        command = ["git", "-C", str(clone), f"--work-tree={folder}", *arguments]
        done = subprocess.run(
            command, input=given, env=environment, capture_output=True, check=False
        )
        if done.returncode != 0:
            raise BenchmarkError(f"{clone}: {done.stderr.decode(errors='replace').strip()}")
        return done.stdout

    git("read-tree", revision)
    files = git("ls-files", "-z", *(f"*{suffix}" for suffix in SUFFIXES))
    git("checkout-index", "-z", "--stdin", given=files)


def outcome(linter: Linter, clone: Path, revision: str, row: Row) -> str:
    """Return "flagged", or else how far the row's kernel was analysed."""
    with tempfile.TemporaryDirectory() as scratch:
        export(clone, revision, Path(scratch))
        report = linter.lint(Path(scratch), row["file"])
    name = re.compile(rf"\b{re.escape(row['kernel'])}\b")
    if any(f.place.check == row["check"] and name.search(f.kernel) for f in report.findings):
        return "flagged"
    statuses = sorted({k.status for k in report.kernels if k.status and name.search(k.name)})
    return f"silent ({', '.join(statuses) or 'not listed'})"


def replay(linter: Linter, clones: list[Path], data: Path) -> None:
    by_name = {clone.name: clone for clone in clones}
    results = []
    for row in read_rows(data / "real-fixes.tsv"):
        if clone := by_name.get(name_of(row["repo"])):
            commit = row["fix_commit"]
            before, after = (outcome(linter, clone, at, row) for at in (f"{commit}^", commit))
            results.append([row["repo"], commit[:8], row["kernel"], row["check"], before, after])
    print_table(["repository", "fix", "kernel", "check", "before", "after"], results)
    passed = sum(before == "flagged" != after for *_, before, after in results)
    print(f"\n{passed} of {len(results)} are flagged before the fix and not after it")
