"""Holds smem-tidy to a property on random kernels, and fails on each kernel that breaks it.

oracle    Each finding is a fault, down to its threads and statements, and no fault goes unsaid.
spelling  Other names, other line breaks and helper functions change no verdict.
skipping  Running every round of every loop changes no verdict.
slicing   Running every instruction changes no verdict.
"""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random

from generator import Family, generate
from kernels import LARGEST_SIZE, Kernel
from oracle import WARP, Fault, Kind, World, faults
from spelling import Source, Style
from verdicts import Finding, Verdict, lint

KINDS = {
    "smem-out-of-bounds": Kind.BOUNDS,
    "smem-misaligned": Kind.ALIGNMENT,
    "smem-missing-sync": Kind.RACE,
    "smem-warp-sync": Kind.RACE,
    "smem-write-race": Kind.RACE,
}


def crosses_warps(threads: frozenset[int]) -> bool:
    return len({thread // WARP for thread in threads}) > 1


def is_about(finding: Finding, fault: Fault) -> bool:
    return KINDS.get(finding.check) is fault.kind and finding.array == f"s{fault.array.number}"


def is_true(finding: Finding, truth: set[Fault]) -> bool:
    fits_its_check = {
        "smem-missing-sync": crosses_warps(finding.threads),
        "smem-warp-sync": not crosses_warps(finding.threads),
        "smem-write-race": len(finding.statements) == 1,
    }
    return fits_its_check.get(finding.check, True) and any(
        is_about(finding, fault)
        and (finding.statements, finding.threads) == (fault.statements, fault.threads)
        for fault in truth
    )


def is_told(fault: Fault, findings: list[Finding], truth: set[Fault]) -> bool:
    """One finding may stand for many races, and a bad address explains those on its array."""
    if fault.kind is not Kind.RACE:
        return any(is_about(finding, fault) for finding in findings)
    enough = {"smem-missing-sync", "smem-write-race"}
    if not crosses_warps(fault.threads):
        enough.add("smem-warp-sync")
    return any(finding.check in enough for finding in findings) or any(
        other.kind is not Kind.RACE and other.array == fault.array for other in truth
    )


def usual_worlds(kernel: Kernel, family: Family) -> list[World]:
    """A fault must be told if it shows in all of these. Others may be meant never to happen."""
    if family is Family.OPEN_SIZES:
        return [World(size) for size in (17, 32, LARGEST_SIZE)]
    if family is Family.INPUT_INDICES:
        random, threads = Random(kernel.number), range(kernel.threads)
        shuffled = [random.sample(threads, len(threads)) for _ in range(3)]
        return [World(inputs=inputs) for inputs in [threads, *shuffled]]
    return [World()]


def witness_worlds(kernel: Kernel, found: Finding) -> Iterator[World]:
    """Input can send the threads that a finding names to its element, one or both, or all."""
    threads = range(kernel.threads)
    for sent in (found.threads, *({thread} for thread in found.threads), threads):
        yield World(found.size or 1, [found.element + (t not in sent) for t in threads])


def against_oracle(
    kernel: Kernel, verdict: Verdict, hedged: Verdict, family: Family
) -> Iterator[str]:
    """`hedged` has the possible faults and the assumptions too."""
    truths = [faults(kernel, world) for world in usual_worlds(kernel, family)]
    if verdict.status != "checked":
        yield f"is {verdict.status}"
    for found in verdict.findings:
        is_usual = found.size is None and any(is_true(found, truth) for truth in truths)
        if not is_usual and not any(
            is_true(found, faults(kernel, world)) for world in witness_worlds(kernel, found)
        ):
            yield f"has no {found}"

    def untold(truth: set[Fault]) -> dict[tuple[Kind, frozenset[int]], Fault]:
        return {
            (fault.kind, fault.statements): fault
            for fault in truth
            if not fault.harmless
            and not is_told(fault, hedged.findings, truth)
            and not hedged.excused & fault.statements
        }

    first, *others = map(untold, truths)
    for key, fault in first.items():
        if all(key in other for other in others):
            yield f"has an unreported {fault}"
            return


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("property", choices=["oracle", "spelling", "skipping", "slicing"])
    parser.add_argument("folder", type=Path, help="for the programs, and for each failing kernel")
    parser.add_argument("--family", type=Family, default=Family.PLAIN)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--kernels", type=int, default=200)
    options = parser.parse_args()

    kernels = generate(options.seed, options.kernels, options.family)
    plain = lint(kernels, Style.PLAIN, options.folder)
    broken: list[tuple[Kernel, Style, str]] = []
    if options.property == "oracle":
        is_open = options.family in (Family.OPEN_SIZES, Family.INPUT_INDICES)
        hedged = lint(kernels, Style.PLAIN, options.folder, possible=True) if is_open else plain
        for kernel, verdict, wider in zip(kernels, plain, hedged, strict=True):
            wrongs = against_oracle(kernel, verdict, wider, options.family)
            broken += [(kernel, Style.PLAIN, how) for how in wrongs]
    else:
        variants = [(Style.PLAIN, options.property)]
        if options.property == "spelling":
            variants = [(Style.RESPELLED, ""), (Style.HELPERS, "")]
        for style, disabled in variants:
            others = lint(kernels, style, options.folder, disabled)
            for kernel, verdict, other in zip(kernels, plain, others, strict=True):
                if other != verdict:
                    broken.append((kernel, style, f"gives {other}, but when plain {verdict}"))

    for kernel, style, how in broken:
        path = options.folder / f"k{kernel.number}-{style.value}.cu"
        path.write_text(Source([kernel], style).text())
        print(f"{path}: {how}", file=sys.stderr)
    outcomes = Counter(found.check for verdict in plain for found in verdict.findings)
    outcomes["clean"] = sum(not verdict.findings for verdict in plain)
    for outcome, count in sorted(outcomes.items()):
        print(f"{outcome}: {count}")
    return 1 if broken else 0


if __name__ == "__main__":
    sys.exit(main())
