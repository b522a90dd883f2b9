"""A small language of kernels, in which `t` is the thread's index and `i` counts the loop."""

from dataclasses import dataclass
from enum import Enum, auto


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


class Action(Enum):
    LOAD = auto()
    STORE = auto()  # Of a value that no other thread stores.
    STORE_CONSTANT = auto()  # Of one value, the same at every such statement.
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
class Loop:
    rounds: int
    body: tuple[Access | Barrier | If, ...]


Statement = Access | Barrier | If | Loop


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
