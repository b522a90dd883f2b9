"""Finds a kernel's faults the slow way: lists every access of every thread, and tries all pairs.

Every barrier is met by all threads, so counting barriers is enough to order two accesses.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import combinations
from math import ceil
from typing import NamedTuple

from kernels import (
    TILE,
    Access,
    Action,
    Array,
    Barrier,
    Block,
    If,
    IfRound,
    Index,
    Kernel,
    Loop,
    Statement,
)

WARP = 32


class Kind(Enum):
    BOUNDS = "out of bounds"
    ALIGNMENT = "misaligned"
    RACE = "race"


class World(NamedTuple):
    """The values that the source leaves open."""

    size: int = 1
    inputs: Sequence[int] = range(1024)


class Touch(NamedTuple):
    """One run of an access by one thread, and how much that thread had done before it."""

    access: Access
    thread: int
    first: int
    place: int
    block_barriers: int
    barriers: int


@dataclass(frozen=True)
class Fault:
    kind: Kind
    array: Array
    statements: frozenset[int]
    threads: frozenset[int]
    # A read of a constant that the reader has just stored too. It may be reported or let pass.
    harmless: bool = False


def evaluate(index: Index, thread: int, round_: int) -> int:
    value = (thread // index.divisor ^ index.flip) * index.stride + round_ * index.step
    value += index.offset
    return (value % index.modulus if index.modulus else value) * index.scale + index.shift


def is_entered(block: Block, thread: int, round_: int, world: World) -> bool:
    if isinstance(block, If):
        return block.low <= thread % block.modulus < block.high
    if isinstance(block, IfRound):
        return (round_ % block.modulus == block.rest) == block.wanted
    return thread < world.size


def unroll(
    body: Iterable[Statement], thread: int, world: World, round_: int = 0
) -> Iterator[tuple[Access | Barrier, int]]:
    for statement in body:
        if isinstance(statement, Loop):
            for inner in range(statement.rounds or ceil(world.size / TILE)):
                yield from unroll(statement.body, thread, world, inner)
        elif not isinstance(statement, Block):
            yield statement, round_
        elif is_entered(statement, thread, round_, world):
            yield from unroll(statement.body, thread, world, round_)


def touches(kernel: Kernel, world: World) -> Iterator[Touch]:
    for thread in range(kernel.threads):
        block_barriers = barriers = 0
        for place, (statement, round_) in enumerate(unroll(kernel.body, thread, world)):
            if isinstance(statement, Barrier):
                barriers += 1
                block_barriers += statement.whole_block
            else:
                index = statement.index
                first = evaluate(
                    index, world.inputs[thread] if index.from_input else thread, round_
                )
                yield Touch(statement, thread, first, place, block_barriers, barriers)


def precedes(left: Touch, right: Touch) -> bool:
    if left.thread == right.thread:
        return left.place < right.place
    if left.thread // WARP == right.thread // WARP:
        return left.barriers < right.barriers
    return left.block_barriers < right.block_barriers


def only_stores(touch: Touch) -> bool:
    return touch.access.action in (Action.STORE, Action.STORE_CONSTANT)


def is_seen(left: Touch, right: Touch, element: list[Touch], kept: bool) -> bool:
    """Whether anyone can tell which of two stores came last.

    A store that follows either one takes its place, and makes a pair of its own with the other.
    """
    later = [t for t in element if only_stores(t) and (precedes(left, t) or precedes(right, t))]
    return (kept and not later) or any(
        not (precedes(read, left) and precedes(read, right))
        and not any(precedes(store, read) for store in later)
        for read in element
        if not only_stores(read)
    )


def reads_own_constant(read: Touch, store: Touch, all_touches: list[Touch]) -> bool:
    return (read.access.action, store.access.action) == (
        Action.LOAD,
        Action.STORE_CONSTANT,
    ) and any(
        own.thread == read.thread and own.access == store.access and own.place < read.place
        for own in all_touches
    )


def unordered_pairs(element: list[Touch]) -> Iterator[tuple[Touch, Touch]]:
    intervals = defaultdict(list)
    for touch in element:
        intervals[touch.block_barriers].append(touch)
    for interval in intervals.values():
        for left, right in combinations(interval, 2):
            if not precedes(left, right) and not precedes(right, left):
                yield left, right


def races(element: list[Touch], kept: bool) -> set[Fault]:
    found = set()
    if not kept and all(map(only_stores, element)):
        return found
    for left, right in unordered_pairs(element):
        action = left.access.action
        commutes = action in (Action.LOAD, Action.ATOMIC, Action.STORE_CONSTANT)
        if commutes and action is right.access.action:
            continue
        fault = Fault(
            Kind.RACE,
            left.access.array,
            frozenset([left.access.number, right.access.number]),
            frozenset([left.thread, right.thread]),
            reads_own_constant(left, right, element) or reads_own_constant(right, left, element),
        )
        both_store = only_stores(left) and only_stores(right)
        if fault not in found and (not both_store or is_seen(left, right, element, kept)):
            found.add(fault)
    return found


def addresses(kernel: Kernel) -> dict[Array, int]:
    """Arrays lie in the order of their declarations, each at its own alignment."""
    starts, end = {}, 0
    for array in kernel.arrays:
        starts[array] = end + -end % array.alignment
        end = starts[array] + array.length * array.element_size
    return starts


def faults(kernel: Kernel, world: World) -> set[Fault]:
    found = set()
    starts = addresses(kernel)
    by_element = defaultdict(list)
    for touch in touches(kernel, world):
        array, width = touch.access.array, touch.access.width
        who = frozenset([touch.access.number]), frozenset([touch.thread])
        if not 0 <= touch.first <= array.length - width:
            found.add(Fault(Kind.BOUNDS, array, *who))
        elif (starts[array] + touch.first * array.element_size) % (width * array.element_size):
            found.add(Fault(Kind.ALIGNMENT, array, *who))
        for element in range(max(touch.first, 0), min(touch.first + width, array.length)):
            by_element[array, element].append(touch)
    for (array, _), element_touches in by_element.items():
        found.update(races(element_touches, array in kernel.kept))
    return found
