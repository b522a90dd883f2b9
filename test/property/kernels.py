"""A small language of kernels.

`t` is the thread's index, `i` counts the loop, `in` is input, and `n` a size that is left open.
"""

from dataclasses import dataclass
from enum import Enum, auto

LARGEST_SIZE = 48  # The launcher returns unless 1 <= n <= LARGEST_SIZE.
TILE = 16


@dataclass(frozen=True)
class Array:
    number: int
    element: str
    element_size: int
    length: int
    alignment: int


@dataclass(frozen=True)
class Index:
    """`((t / divisor ^ flip) * stride + i * step + offset) % modulus * scale + shift`."""

    divisor: int = 1
    flip: int = 0
    stride: int = 1
    step: int = 0
    offset: int = 0
    modulus: int | None = None
    scale: int = 1
    shift: int = 0
    from_input: bool = False  # With `in[t]` for `t`.


class Action(Enum):
    LOAD = auto()
    STORE = auto()  # Of a value that no other thread stores.
    STORE_CONSTANT = auto()  # Of one value, the same at every such statement.
    STORE_SUM = auto()  # Of what the thread has loaded. The oracle does not follow values.
    UPDATE = auto()
    ATOMIC = auto()


@dataclass(frozen=True)
class Access:
    number: int
    action: Action
    array: Array
    index: Index
    width: int  # In elements: more than one goes through a vector view.


@dataclass(frozen=True)
class Barrier:
    whole_block: bool


@dataclass(frozen=True)
class If:
    """Runs its accesses where `low <= t % modulus < high`."""

    modulus: int
    low: int
    high: int
    body: tuple[Access, ...]


@dataclass(frozen=True)
class IfBelowSize:
    """Runs its accesses where `t < n`."""

    body: tuple[Access, ...]


@dataclass(frozen=True)
class IfRound:
    """Runs its body in the rounds where `(i % modulus == rest) == wanted`."""

    modulus: int
    rest: int
    wanted: bool
    body: tuple["Statement", ...]


@dataclass(frozen=True)
class Loop:
    rounds: int | None  # None for as many as `n` has tiles.
    body: tuple["Statement", ...]


Block = If | IfBelowSize | IfRound | Loop
Statement = Access | Barrier | Block


@dataclass(frozen=True)
class Kernel:
    """Its arrays are filled before the body, and `kept` ones are copied out after it."""

    number: int
    block: tuple[int, int]
    arrays: tuple[Array, ...]
    body: tuple[Statement, ...]
    kept: tuple[Array, ...]

    @property
    def threads(self) -> int:
        return self.block[0] * self.block[1]
