"""Draws random kernels, of which about half are free of faults."""

from dataclasses import replace
from itertools import count
from random import Random

from kernels import Access, Action, Array, Barrier, If, Index, Kernel, Loop, Statement

BLOCKS = [(8, 1), (32, 1), (48, 1), (64, 1), (64, 1), (96, 1), (16, 4), (8, 5)]
ELEMENTS = [("float", 4), ("float", 4), ("int", 4), ("short", 2), ("char", 1)]


class Generator:
    """A `contained` kernel may race, but stays in bounds and aligned, and so can run on a GPU."""

    def __init__(self, seed: int, number: int, contained: bool) -> None:
        self.random = Random(f"{seed} {number}")
        self.number = number
        self.contained = contained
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
        action = self.random.choices(list(Action), weights=[8, 6, 1, 1, 2])[0]
        if action is Action.ATOMIC and array.element_size != 4:
            action = Action.LOAD
        is_scalar = action in (Action.UPDATE, Action.ATOMIC)
        width = 1 if is_scalar else self.random.choice([1, 1, 1, 2, 4])
        index = replace(self.index(array.length // width, in_loop), scale=width)
        if not self.contained and self.chance(0.06):
            index = replace(index, shift=self.random.choice([-1, 1, 2]))
        return Access(next(self.numbers), action, array, index, width)

    def step(self, in_loop: bool) -> list[Access | Barrier | If]:
        work: Access | If
        if self.chance(0.3):
            modulus = self.random.choice([2, 4, 32, self.threads])
            low = self.random.randrange(min(modulus, self.threads)) if self.chance(0.5) else 0
            high = self.random.choice([low + 1, self.random.randint(low + 1, modulus)])
            body = tuple(self.access(in_loop) for _ in range(self.random.randint(1, 2)))
            work = If(modulus, low, high, body)
        else:
            work = self.access(in_loop)
        return [work, Barrier(whole_block=self.chance(0.7))] if self.chance(0.7) else [work]

    def kernel(self) -> Kernel:
        body: list[Statement] = []
        for _ in range(self.random.randint(2, 4)):
            if self.chance(0.25):
                steps = [s for _ in range(self.random.randint(1, 2)) for s in self.step(True)]
                body.append(Loop(self.random.choice([2, 3, 5]), tuple(steps)))
            else:
                body += self.step(False)
        kept = tuple(array for array in self.arrays if self.chance(0.5))
        return Kernel(self.number, self.block, self.arrays, tuple(body), kept)


def generate(seed: int, kernels: int, contained: bool = False) -> list[Kernel]:
    return [Generator(seed, number, contained).kernel() for number in range(kernels)]
