"""Finds where a fault can be planted in a project, and which file to lint to see it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from linting import Kernel, Report
from sources import Project, Source, blank

BARRIER = re.compile(
    r"\b(?:__syncthreads\(\s*\)|__syncwarp\([^;]*\)|\w+\.sync\(\s*\)"
    r"|(?:cg|cooperative_groups)::sync\([^;]*\))(?=\s*;)"
)
_LAUNCH = re.compile(r"<<\s*<")
_BYTES_FIELD = re.compile(r"\b(?:dynamicSmemBytes|sharedMemBytes)\s*=(?!=)")
_DEVICE_FUNCTION = re.compile(r"\b__device__\b[^;{}()]*?(\w+)\s*\(")


@dataclass(frozen=True)
class Fault:
    """One edit, which moves no line."""

    kind: str
    file: str
    line: int
    start: int
    end: int
    replacement: str


def byte_counts(source: Source) -> Iterator[tuple[int, int]]:
    """Yield the span of each count of dynamic bytes that is passed to a launch."""
    for launch in _LAUNCH.finditer(source.code):
        start = launch.end()
        end = source.find_outside_brackets(r">>\s*>|;", start)
        for _ in ("grid", "block"):
            start = source.find_outside_brackets(",", start) + 1
        if start < end:
            start += len(source.code[start:end]) - len(source.code[start:end].lstrip())
            yield start, min(end, source.find_outside_brackets(",", start))
    for field in _BYTES_FIELD.finditer(source.code):
        yield field.end(), source.find_outside_brackets("[;,}]", field.end())


def faults_in(project: Project) -> Iterator[Fault]:
    for file, source in project.sources.items():
        for call in BARRIER.finditer(source.code):
            yield Fault("barrier", file, source.line_of(call.start()), *call.span(), blank(call[0]))
        for start, end in byte_counts(source):
            if source.code[start:end].strip() != "0":
                halved = f"({source.text[start:end]}) / 2"
                yield Fault("bytes", file, source.line_of(start), start, end, halved)


def kernel_near(fault: Fault, project: Project, report: Report) -> Kernel | None:
    """Return the kernel that holds the fault, or else one that is likely to reach it."""
    source = project.sources[fault.file]
    helpers = _DEVICE_FUNCTION.findall(source.code, 0, fault.start)[-1:]
    definitions = {file: list(text.kernels()) for file, text in project.sources.items()}

    def closeness(kernel: Kernel) -> tuple[bool, ...]:
        own = [d for d in definitions.get(kernel.file, []) if kernel.line in d.lines]
        here = kernel.file == fault.file
        return (
            here and any(fault.line in d.lines for d in own),
            kernel.status in ("checked", "partial"),
            any(helper in d.body for helper in helpers for d in own),
            here,
        )

    kernels = [kernel for kernel in report.kernels if kernel.through in project.sources]
    for kernel in sorted(kernels, key=closeness, reverse=True):
        if fault.file == kernel.through or fault.file in project.headers_of(kernel.through):
            return kernel
    return None


def files_to_lint(fault: Fault, project: Project, report: Report) -> list[str]:
    """Return the likeliest file first. Each includer of a header may instantiate other code."""
    kernel = kernel_near(fault, project, report)
    first = kernel.through if kernel else fault.file
    programs = [file for file in project.sources if file.endswith(".cu") and file != first]
    others = [file for file in programs if fault.file in project.headers_of(file)]
    return [first, *others[len(others) // 6 :: len(others) // 3 + 1]]
