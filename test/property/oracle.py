"""Finds a kernel's faults the slow way: lists every access of every thread, and tries all pairs.

Every barrier is met by all threads, so counting barriers is enough to order two accesses.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum
from itertools import combinations
from typing import NamedTuple

from kernels import Access, Action, Array, Barrier, If, Index, Kernel, Loop, Statement

WARP = 32


class Kind(Enum):
    BOUNDS = "out of bounds"
    ALIGNMENT = "misaligned"
    RACE = "race"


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


def unroll(
    body: Iterable[Statement], thread: int, round_: int = 0
) -> Iterator[tuple[Access | Barrier, int]]:
    for statement in body:
        if isinstance(statement, Loop):
            for inner in range(statement.rounds):
                yield from unroll(statement.body, thread, inner)
        elif not isinstance(statement, If):
            yield statement, round_
        elif statement.low <= thread % statement.modulus < statement.high:
            yield from unroll(statement.body, thread, round_)


def touches(kernel: Kernel) -> Iterator[Touch]:
    for thread in range(kernel.threads):
        block_barriers = barriers = 0
        for place, (statement, round_) in enumerate(unroll(kernel.body, thread)):
            if isinstance(statement, Barrier):
                barriers += 1
                block_barriers += statement.whole_block
            else:
                first = evaluate(statement.index, thread, round_)
                yield Touch(statement, thread, first, place, block_barriers, barriers)


def precedes(left: Touch, right: Touch) -> bool:
    if left.thread == right.thread:
        return left.place < right.place
    if left.thread // WARP == right.thread // WARP:
        return left.barriers < right.barriers
    return left.block_barriers < right.block_barriers


def only_stores(touch: Touch) -> bool:
    return touch.access.action in (Action.STORE, Action.STORE_CONSTANT)


class Element:
    """The touches of one element, and the stores that are in order with each."""

    def __init__(self, touches: list[Touch], kept: bool) -> None:
        self.touches = touches
        self.kept = kept
        stores = [(n, touch) for n, touch in enumerate(touches) if only_stores(touch)]
        self.stores_after = [{n for n, store in stores if precedes(t, store)} for t in touches]
        self.reads = [
            (read, {n for n, store in stores if precedes(store, read)})
            for read in touches
            if not only_stores(read)
        ]

    def is_seen(self, first: int, second: int) -> bool:
        """Whether anyone can tell which of two stores came last."""
        left, right = self.touches[first], self.touches[second]
        later = self.stores_after[first] & self.stores_after[second]
        return (self.kept and not later) or any(
            later.isdisjoint(before) and not (precedes(read, left) and precedes(read, right))
            for read, before in self.reads
        )


def reads_own_constant(read: Touch, store: Touch, all_touches: list[Touch]) -> bool:
    return (read.access.action, store.access.action) == (
        Action.LOAD,
        Action.STORE_CONSTANT,
    ) and any(
        own.thread == read.thread and own.access == store.access and own.place < read.place
        for own in all_touches
    )


def races(element: list[Touch], kept: bool) -> Iterator[Fault]:
    order = Element(element, kept)
    for (first, left), (second, right) in combinations(enumerate(element), 2):
        action = left.access.action
        commutes = action in (Action.LOAD, Action.ATOMIC, Action.STORE_CONSTANT)
        if commutes and action is right.access.action:
            continue
        if precedes(left, right) or precedes(right, left):
            continue
        if only_stores(left) and only_stores(right) and not order.is_seen(first, second):
            continue
        yield Fault(
            Kind.RACE,
            left.access.array,
            frozenset([left.access.number, right.access.number]),
            frozenset([left.thread, right.thread]),
            reads_own_constant(left, right, element) or reads_own_constant(right, left, element),
        )


def addresses(kernel: Kernel) -> dict[Array, int]:
    """Arrays lie in the order of their declarations, each at its own alignment."""
    starts, end = {}, 0
    for array in kernel.arrays:
        starts[array] = end + -end % array.alignment
        end = starts[array] + array.length * array.element_size
    return starts


def faults(kernel: Kernel) -> set[Fault]:
    found = set()
    starts = addresses(kernel)
    by_element = defaultdict(list)
    for touch in touches(kernel):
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
