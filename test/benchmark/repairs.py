"""Compares the repair of a deleted barrier with the barrier that the author wrote."""

import difflib
import re
from dataclasses import dataclass

from faults import BARRIER, Fault
from sources import Source

COSTS = ["as it was", "as cheaply", "dearer"]

_LOOP_HEAD = re.compile(r"\b(?:for|while)\s*\(|\bdo\b")


@dataclass(frozen=True)
class Barrier:
    is_for_block: bool
    loops: int


def loops_around(source: Source, offset: int) -> int:
    count = 0
    for head in _LOOP_HEAD.finditer(source.code, 0, offset):
        body = (
            head.end() if head[0] == "do" else source.find_outside_brackets(r"\)", head.end()) + 1
        )
        end = source.find_outside_brackets("[{;]", body)
        if source.code.startswith("{", end):
            end = source.find_outside_brackets("}", end + 1)
        count += body <= offset <= end
    return count


def barriers_in(source: Source) -> list[Barrier]:
    return [
        Barrier("warp" not in call[0] and "tile" not in call[0], loops_around(source, call.start()))
        for call in BARRIER.finditer(source.code)
    ]


def tokens_of(source: Source, barrier: str) -> list[str]:
    """Semicolons and braces are left out, since a deletion leaves one and a repair may add some."""
    return re.findall(r"\w+|[^\s;{}]", BARRIER.sub(barrier, source.code))


def cost_of(fault: Fault, before: dict[str, Source], after: dict[str, Source]) -> str:
    """`before` has the files that differ as the author wrote them, and `after` as repaired."""
    old = [barrier for source in before.values() for barrier in barriers_in(source)]
    new = [barrier for source in after.values() for barrier in barriers_in(source)]
    if fault.file not in before:
        return COSTS[0]

    def agree(barrier: str) -> bool:
        return all(tokens_of(before[f], barrier) == tokens_of(after[f], barrier) for f in before)

    if old == new and agree("barrier"):
        return COSTS[0]
    for kept in list(new):
        if kept in old:
            old.remove(kept)
            new.remove(kept)
    is_no_dearer = len(new) <= len(old) and all(
        added.is_for_block <= gone.is_for_block and added.loops <= gone.loops
        for added in new
        for gone in old
    )
    return COSTS[1] if is_no_dearer and agree("") else COSTS[2]


def patch_of(before: dict[str, Source], after: dict[str, Source]) -> str:
    lines = (
        line
        for file in before
        for line in difflib.unified_diff(
            before[file].text.splitlines(), after[file].text.splitlines(), file, file, lineterm=""
        )
    )
    return "".join(f"    {line}\n" for line in lines)
