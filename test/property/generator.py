"""Draws random kernels, of which about half are free of faults."""

from dataclasses import replace
from enum import Enum
from itertools import count
from random import Random

from kernels import (
    Access,
    Action,
    Array,
    Barrier,
    If,
    IfBelowSize,
    IfRound,
    Index,
    Kernel,
    Loop,
    Statement,
)

BLOCKS = [(8, 1), (32, 1), (48, 1), (64, 1), (64, 1), (96, 1), (16, 4), (8, 5)]
ELEMENTS = [("float", 4), ("float", 4), ("int", 4), ("short", 2), ("char", 1)]


ACTIONS = {
    Action.LOAD: 8,
    Action.STORE: 6,
    Action.STORE_CONSTANT: 1,
    Action.UPDATE: 1,
    Action.ATOMIC: 2,
}


class Family(Enum):
    PLAIN = "plain"
    CONTAINED = "contained"  # It may race, but stays in bounds and aligned, so a GPU can run it.
    LONG_LOOPS = "long-loops"  # Some rounds differ from the others.
    OPEN_SIZES = "open-sizes"
    INPUT_INDICES = "input-indices"
    VALUES = "values"  # Longer loops still, and stores of what was loaded.


class Generator:
    def __init__(self, seed: int, number: int, family: Family) -> None:
        self.random = Random(f"{seed} {number}")
        self.number = number
        self.family = family
        self.contained = family not in (Family.PLAIN, Family.LONG_LOOPS, Family.VALUES)
        self.numbers = count()
        self.block = self.random.choice(BLOCKS)
        self.threads = self.block[0] * self.block[1]
        self.arrays = tuple(self.array(n) for n in range(self.random.randint(1, 3)))

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def array(self, number: int) -> Array:
        element, size = self.random.choice(ELEMENTS)
        length = self.threads * self.random.choice([1, 2, 4]) + self.random.choice([0, 0, 1, 4])
        return Array(
            number, element, size, length, 16 if self.contained or self.chance(0.7) else size
        )

    def index(self, slots: int, in_loop: bool) -> Index:
        pick = self.random.choice
        index = pick(
            [
                Index(),
                Index(),
                Index(offset=pick([1, 2, 16, 32])),
                Index(flip=pick([1, 7, 16, 32])),
                Index(stride=pick([2, 3, 5]), offset=pick([0, 1])),
                Index(stride=-1, offset=self.threads - 1),
                Index(divisor=pick([2, 32])),
                Index(stride=0, offset=pick([0, 5])),
            ]
        )
        if in_loop:
            index = replace(index, step=pick([0, 1, self.threads]))
        if self.contained or self.chance(0.85):
            return replace(index, modulus=pick([slots, slots, slots, max(slots // 4, 1)]))
        return index

    def access(self, in_loop: bool) -> Access:
        array = self.random.choice(self.arrays)
        action = self.random.choices(list(ACTIONS), weights=ACTIONS.values())[0]
        if self.family is Family.VALUES and action is Action.STORE and self.chance(0.5):
            action = Action.STORE_SUM
        if action is Action.ATOMIC and array.element_size != 4:
            action = Action.LOAD
        if self.family is Family.INPUT_INDICES and self.chance(0.4):
            index = Index(modulus=array.length, from_input=True)
            return Access(next(self.numbers), action, array, index, 1)
        is_scalar = action in (Action.UPDATE, Action.ATOMIC)
        width = 1 if is_scalar else self.random.choice([1, 1, 1, 2, 4])
        index = replace(self.index(array.length // width, in_loop), scale=width)
        if not self.contained and self.chance(0.06):
            index = replace(index, shift=self.random.choice([-1, 1, 2]))
        return Access(next(self.numbers), action, array, index, width)

    def step(self, in_loop: bool) -> list[Statement]:
        work: Statement
        if self.family is Family.OPEN_SIZES and self.chance(0.3):
            work = IfBelowSize((self.access(in_loop),))
        elif self.chance(0.3):
            modulus = self.random.choice([2, 4, 32, self.threads])
            low = self.random.randrange(min(modulus, self.threads)) if self.chance(0.5) else 0
            high = self.random.choice([low + 1, self.random.randint(low + 1, modulus)])
            body = tuple(self.access(in_loop) for _ in range(self.random.randint(1, 2)))
            work = If(modulus, low, high, body)
        else:
            work = self.access(in_loop)
        return [work, Barrier(whole_block=self.chance(0.7))] if self.chance(0.7) else [work]

    def loop(self) -> Loop:
        steps = tuple(s for _ in range(self.random.randint(1, 2)) for s in self.step(True))
        if self.family is Family.OPEN_SIZES and self.chance(0.7):
            # With no sync in the loop, one round clears a race of two: see the known misses.
            return Loop(None, (steps[0], Barrier(self.chance(0.7)), *steps[1:]))
        return Loop(self.random.choice([2, 3, 5]), steps)

    def long_loop(self) -> Loop:
        """An exchange that is right in most rounds, where a fault shows only if few are skipped."""
        rounds = self.random.randint(*((200, 800) if self.family is Family.VALUES else (40, 120)))

        def in_few_rounds(wanted: bool, *body: Statement) -> IfRound:
            modulus = self.random.choice([7, 16, 30, 10_000])
            return IfRound(modulus, self.random.randrange(min(modulus, rounds)), wanted, body)

        array = self.random.choice(self.arrays)
        own = Index(step=self.random.choice([0, 0, 1, self.threads]), modulus=array.length)
        if self.chance(0.15):
            own = Index(step=1)
        stored = Action.STORE_SUM if self.family is Family.VALUES else Action.STORE
        other = replace(own, stride=-1, offset=self.threads - 1)
        body: list[Statement] = []
        for action, index in [(stored, own), (Action.LOAD, other)]:
            body.append(Access(next(self.numbers), action, array, index, 1))
            if self.chance(0.3):
                body.append(in_few_rounds(True, self.access(True)))
            body.append(in_few_rounds(False, Barrier(True)) if self.chance(0.25) else Barrier(True))
        return Loop(rounds, tuple(body))

    def kernel(self) -> Kernel:
        body: list[Statement] = []
        has_long_loop = self.family in (Family.LONG_LOOPS, Family.VALUES)
        for _ in range(self.random.randint(*((0, 2) if has_long_loop else (2, 4)))):
            body += [self.loop()] if self.chance(0.25) else self.step(False)
        if has_long_loop:
            body = [self.long_loop(), *body]
        kept = tuple(array for array in self.arrays if self.chance(0.5))
        return Kernel(self.number, self.block, self.arrays, tuple(body), kept)


def generate(seed: int, kernels: int, family: Family) -> list[Kernel]:
    return [Generator(seed, number, family).kernel() for number in range(kernels)]
