"""Runs every thread of a kernel under every launch, and lists the properties that it breaks."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import combinations, product
from math import inf

from programs import LENGTH, SIZES, Kernel, Statement, Undefined, signed

WARP = 32
INPUTS = (-3, 2, 200)
MOST_ROUNDS = 200


@dataclass
class Moment:
    """How much a thread had done."""

    barriers: float
    warp_syncs: float
    steps: float


@dataclass
class Access:
    thread: "Thread"
    kind: str
    stored: int | None
    start: Moment
    end: Moment  # A copy lasts until it is waited for.
    group: int


class Thread:
    def __init__(self, index: int, known: dict, accesses: dict) -> None:
        self.index, self.accesses = index, accesses
        self.known = known | {"t": index, "u": index, "x": index, "y": 0, "z": 0, "one": 1}
        self.barriers: list[Statement] = []
        self.warp_syncs: list[Statement] = []
        self.steps = self.commits = 0
        self.pending: list[Access] = []

    def now(self) -> Moment:
        self.steps += 1
        return Moment(len(self.barriers), len(self.warp_syncs), self.steps)

    def loop(self, loop: Statement) -> str | None:
        start, test, step = loop.parts
        self.known[loop.target] = signed(start.value(self.known))
        for _ in range(MOST_ROUNDS):
            jump = self.run(loop.bodies[0]) if test.value(self.known) else "break"
            if jump in ("break", "return"):
                return jump if jump == "return" else None
            self.known[loop.target] = signed(step.value(self.known))
        raise Undefined

    def access(self, each: Statement) -> None:
        index, stored = (part.value(self.known) for part in each.parts)
        start = self.now()
        end = Moment(inf, inf, inf) if each.kind == "copy" else start
        made = Access(
            self,
            each.kind,
            signed(stored) if each.kind == "store" else None,
            start,
            end,
            self.commits,
        )
        self.accesses[each.target, index].append(made)
        self.pending += [made] * (each.kind == "copy")

    def run(self, body: list[Statement]) -> str | None:
        """Return the jump that ends the body, if one does."""
        for each in body:
            jump = None
            if each.kind == "for":
                jump = self.loop(each)
            elif each.kind == "if":
                jump = self.run(each.bodies[not each.parts[0].value(self.known)])
            elif each.kind == "assign":
                self.known[each.target] = signed(each.parts[0].value(self.known))
            elif each.kind in ("barrier", "syncwarp"):
                self.barriers += [each] * (each.kind == "barrier")
                self.warp_syncs.append(each)
            elif each.kind == "commit":
                self.commits += 1
            elif each.kind == "wait":
                for copy in self.pending:
                    if copy.end.steps == inf and copy.group < self.commits - each.parts[0].value(
                        {}
                    ):
                        copy.end = self.now()
            elif each.parts:
                self.access(each)
            else:
                jump = each.kind
            if jump:
                return jump
        return None


def precedes(first: Access, second: Access) -> bool:
    if first.thread is second.thread:
        return first.end.steps < second.start.steps
    in_one_warp = first.thread.index // WARP == second.thread.index // WARP
    syncs_after = min(second.start.warp_syncs, len(first.thread.warp_syncs))
    return first.end.barriers < second.start.barriers or (
        in_one_warp and first.end.warp_syncs < syncs_after
    )


def race(first: Access, second: Access) -> bool:
    commute = first.kind == second.kind != "copy" and first.stored == second.stored
    return not (commute or precedes(first, second) or precedes(second, first))


def diverge(sequences: list[list[Statement]]) -> bool:
    longest = max(sequences, key=len)
    return any(each != longest[: len(each)] for each in sequences)


def broken_properties(kernel: Kernel) -> set[str]:
    broken = set()
    for *sizes, word in product(*SIZES.values(), INPUTS):
        known = dict(zip(SIZES, sizes, strict=True)) | {"input": word, "threads": kernel.threads}
        accesses: dict = defaultdict(list)
        threads = [Thread(index, known, accesses) for index in range(kernel.threads)]
        for thread in threads:
            thread.run(kernel.body)
        if any(not 0 <= index < LENGTH for _, index in accesses):
            broken.add("bounds")
        if diverge([thread.barriers for thread in threads]):
            broken |= {"barriers", "races"}
        if any(
            diverge([thread.warp_syncs for thread in threads[first : first + WARP]])
            for first in range(0, kernel.threads, WARP)
        ):
            broken.add("barriers")
        if "races" not in broken and any(
            race(*pair) for place in accesses.values() for pair in combinations(place, 2)
        ):
            broken.add("races")
    return broken
