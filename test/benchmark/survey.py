"""Lints whole projects: statuses, findings against the stored verdicts, and kernels gone unseen."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from linting import Kernel, Linter, Place, Report
from sources import Project
from tables import print_counts, rows_about

STATUSES = ["checked", "partial", "uninstantiated", "skipped"]
VERDICTS = ["true", "false", "unjudged"]


def unaccounted_kernels(project: Project, report: Report) -> Iterator[str]:
    """Name each `__global__` definition in the text that the report does not list."""
    for file, source in project.sources.items():
        listed = {kernel.line for kernel in report.kernels if kernel.file == file}
        for kernel in source.kernels():
            if listed.isdisjoint(kernel.lines):
                remark = " (declares shared memory)" if "__shared__" in kernel.body else ""
                yield f"{file}:{kernel.lines.start} {kernel.name}{remark}"


def launched_kernels(project: Project, report: Report) -> list[Kernel]:
    """Return those that were run, and that either the tool or the text shows to be launched."""
    names = set().union(*(source.launched_names for source in project.sources.values()))
    return [
        kernel
        for kernel in report.kernels
        if kernel.status in ("checked", "partial")
        and (kernel.block != "guessed" or kernel.name in names)
    ]


def judge(checkout: Path, report: Report, data: Path) -> Counter[str]:
    """Count the findings by verdict, and print those that differ from the stored ones."""
    verdicts = {
        Place(row["file"], int(row["line"]), row["check"]): row["verdict"]
        for row in rows_about(data / "verdicts.tsv", checkout)
    }
    found = {finding.place: finding.message for finding in report.findings}
    for place, message in found.items():
        if verdicts.get(place) != "true":
            print(f"{checkout.name}: {verdicts.get(place, 'unjudged')}: {place} {message}")
    for place, verdict in verdicts.items():
        if verdict == "true" and place not in found:
            print(f"{checkout.name}: lost: {place}")
    return Counter(verdicts.get(place, "unjudged") for place in found)


def survey(linter: Linter, checkouts: list[Path], data: Path, reuse: bool) -> None:
    counts = {}
    for checkout in checkouts:
        report = linter.lint_project(checkout, reuse)
        verdicts = judge(checkout, report, data)
        project = Project(checkout)
        launched = launched_kernels(project, report)
        guessed = [kernel for kernel in launched if kernel.block == "guessed"]
        for each in guessed:
            print(f"{checkout.name}: guessed block: {each.file}:{each.line} {each.name}")
        unaccounted = list(unaccounted_kernels(project, report))
        for kernel in unaccounted:
            print(f"{checkout.name}: unaccounted for: {kernel}")
        for failure in report.failures:
            print(f"{checkout.name}: crash: {failure}")
        statuses = Counter(kernel.status for kernel in report.kernels)
        counts[checkout.name] = [
            *(statuses[status] for status in [*STATUSES, ""]),
            len(unaccounted),
            sum(kernel.is_proved for kernel in report.kernels),
            sum(kernel.has_unreached_access for kernel in report.kernels),
            len(launched),
            len(guessed),
            sum(kernel.block == "open" for kernel in launched),
            *(verdicts[verdict] for verdict in VERDICTS),
            len(report.failures),
            round(report.seconds),
        ]
    kernels = [*STATUSES, "no shared memory", "unaccounted for", "proved", "unreached"]
    kernels += ["launched", "guessed block", "open block"]
    print_counts([*kernels, *VERDICTS, "crashes", "seconds"], counts)
