"""Random kernels with what a prover can get wrong: wrapping, carried values, exits and copies.

An expression is a C string and a Python function of the thread's variables, made together.
"""

import operator
from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random

LENGTH = 96
SIZES = {"a": range(-2, 7), "b": range(0, 3)}


class Undefined(Exception):
    """The kernel overflows a signed number or does not end, so no proof is about it."""


@dataclass(frozen=True)
class Expression:
    text: str
    value: Callable[[dict], int]
    unsigned: bool = False


@dataclass(eq=False)
class Statement:
    kind: str
    target: str = ""
    parts: tuple[Expression, ...] = ()
    bodies: tuple[list["Statement"], ...] = ()


@dataclass
class Kernel:
    name: str
    threads: int
    body: list[Statement] = field(default_factory=list)


def signed(value: int) -> int:
    return (value + 2**31) % 2**32 - 2**31


def truncated(left: int, right: int) -> int:
    return abs(left) // right * (1 if left >= 0 else -1)


OPERATORS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": truncated,
    "%": lambda left, right: left - truncated(left, right) * right,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    ">>": operator.rshift,
    "<": operator.lt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}


def number(value: int) -> Expression:
    return Expression(str(value), lambda _: value)


def name(variable: str) -> Expression:
    return Expression(variable, lambda known: known[variable], variable in ("u", "threads", "one"))


def binary(left: Expression, symbol: str, right: Expression) -> Expression:
    unsigned = left.unsigned or (right.unsigned and symbol != ">>")
    compares = symbol in ("<", ">=", "==", "!=")

    def value(known: dict) -> int:
        sides = [
            side.value(known) % 2**32 if unsigned else side.value(known) for side in (left, right)
        ]
        exact = int(OPERATORS[symbol](*sides))
        if not unsigned and exact != signed(exact):
            raise Undefined
        return exact % 2**32 if unsigned else exact

    return Expression(f"({left.text} {symbol} {right.text})", value, unsigned and not compares)


class Generator:
    """`t` and `u` are the thread's index, signed and unsigned. `x`, `y` and `z` are assigned to."""

    def __init__(self, random: Random) -> None:
        self.random = random
        self.counters: list[str] = []

    def pick(self, *choices):
        return self.random.choice(choices)

    def uniform(self) -> Expression:
        leaves = [name("a"), name("b"), name("z"), number(self.pick(0, 1, 2, 3, 4))]
        return self.pick(*leaves, *map(name, self.counters * 3))

    def expression(self, depth: int = 2) -> Expression:
        if depth == 0 or self.random.random() < 0.3:
            loaded = Expression("g[b]", lambda known: known["input"])
            return self.pick(
                name("t"),
                name("t"),
                name("u"),
                name("x"),
                name("y"),
                loaded,
                self.uniform(),
                self.uniform(),
            )
        symbol = self.pick("+", "+", "-", "*", "/", "%", "&", "|", "^", ">>")
        by_constant = symbol in ("/", "%", ">>", "*") or self.random.random() < 0.4
        right = (
            number(self.pick(1, 2, 3, 4, 7, 16, 31)) if by_constant else self.expression(depth - 1)
        )
        return binary(self.expression(depth - 1), symbol, right)

    def condition(self, may_diverge: float) -> Expression:
        diverges = self.random.random() < may_diverge
        left = (
            self.expression(1)
            if diverges
            else binary(self.uniform(), self.pick("%", "+"), number(self.pick(2, 3)))
        )
        return binary(
            left,
            self.pick("<", ">=", "==", "!="),
            self.pick(self.uniform(), number(self.pick(1, 8, 32))),
        )

    def index(self) -> Expression:
        own, stage = name(self.pick("t", "u")), binary(self.uniform(), "&", number(1))
        return self.pick(
            own,
            own,
            binary(own, self.pick("^", "+"), number(self.pick(1, 32))),
            binary(own, "+", binary(stage, "*", number(LENGTH // 2))),
            binary(own, "+", self.uniform()),
            binary(self.expression(), self.pick("&", "%"), number(63)),
            self.expression(1),
        )

    def loop(self, depth: int) -> Statement:
        counter = name(f"i{len(self.counters)}")
        start, test, step = self.pick(
            (number(0), binary(counter, "<", self.uniform()), binary(counter, "+", number(1))),
            (number(0), binary(counter, "<", name("a")), binary(counter, "+", number(1))),
            (name("t"), binary(counter, "<", number(70)), binary(name("threads"), "+", counter)),
            (
                self.pick(name("a"), number(16)),
                binary(counter, ">=", number(1)),
                binary(counter, "/", number(2)),
            ),
            (number(1), binary(counter, "<", name("a")), binary(counter, "*", number(2))),
            (name("a"), binary(counter, ">=", number(0)), binary(counter, "-", name("one"))),
        )
        self.counters.append(counter.text)
        body = self.block(depth - 1)
        self.counters.pop()
        return Statement("for", counter.text, (start, test, step), (body,))

    def assignment(self) -> Statement:
        target = self.pick("x", "y", "z", "z")
        other = self.uniform() if target == "z" else self.expression(1)
        old = name(target)
        toggled, advanced = binary(number(1), "-", old), binary(old, "+", number(1))
        value = self.pick(
            other, toggled, advanced, binary(advanced, "%", number(3)), binary(old, "+", other)
        )
        return Statement("assign", target, (value,))

    def statement(self, depth: int) -> list[Statement]:
        kinds = ["load"] * 4 + ["store"] * 4 + ["barrier"] * 2 + ["assign"] * 3
        kinds += (
            ["atomic", "syncwarp", "copy", "wait", "leave"]
            + ["if"] * 3 * depth
            + ["for"] * 3 * depth
        )
        kind = self.pick(*kinds)
        if kind == "for":
            return [self.loop(depth)]
        if kind == "if":
            bodies = (self.block(depth - 1), self.pick([], [], self.block(depth - 1)))
            return [Statement("if", "", (self.condition(0.3),), bodies)]
        if kind == "leave":
            jump = Statement(self.pick("return", *["break", "continue"] * len(self.counters)))
            return [Statement("if", "", (self.condition(0.3),), ([jump], []))]
        if kind == "assign":
            return [self.assignment()]
        wait = Statement("wait", "", (number(self.pick(0, 0, 1)),))
        if kind in ("barrier", "syncwarp", "wait"):
            return [wait if kind == "wait" else Statement(kind)]
        stored = self.pick(number(1), self.uniform(), name("t"))
        access = Statement(kind, self.pick("p", "q"), (self.index(), stored))
        then = (
            [Statement("commit"), wait, Statement("barrier")]
            if kind == "copy"
            else [Statement("barrier")]
        )
        return [access, *(each for each in then if self.random.random() < 0.7)]

    def block(self, depth: int) -> list[Statement]:
        return [each for _ in range(self.pick(1, 2, 2, 3)) for each in self.statement(depth)]


def generate(seed: int, count: int) -> list[Kernel]:
    maker = Generator(Random(seed))
    return [
        Kernel(f"k{index}", maker.pick(4, 40), maker.block(2) + maker.block(2))
        for index in range(count)
    ]


FORMS = {
    "assign": "{target} = {0};",
    "load": "g[64 + t] += {target}[{0}];",
    "store": "{target}[{0}] = {1};",
    "atomic": "atomicAdd(&{target}[{0}], 1);",
    "copy": "copy(&{target}[{0}], g);",
    "commit": 'asm volatile("cp.async.commit_group;");',
    "wait": 'asm volatile("cp.async.wait_group {0};");',
    "barrier": "__syncthreads();",
    "syncwarp": "__syncwarp();",
    "if": "if ({0}) {{\n{bodies[0]}}} else {{\n{bodies[1]}}}",
    "for": "for (int {target} = {0}; {1}; {target} = {2}) {{\n{bodies[0]}}}",
}
PRELUDE = """__device__ void copy(int *to, const int *from) {
  unsigned at = __cvta_generic_to_shared(to);
  asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(at), "l"(from));
}
"""


def spell(body: list[Statement]) -> str:
    return "".join(
        FORMS.get(each.kind, each.kind + ";").format(
            *(part.text for part in each.parts),
            target=each.target,
            bodies=list(map(spell, each.bodies)),
        )
        + "\n"
        for each in body
    )


def source_of(kernel: Kernel) -> str:
    guard = " || ".join(
        f"{size} < {all_[0]} || {size} > {all_[-1]}" for size, all_ in SIZES.items()
    )
    return f"""__global__ void {kernel.name}(int *g, int a, int b) {{
__shared__ int p[{LENGTH}], q[{LENGTH}];
const int t = threadIdx.x;
const unsigned u = threadIdx.x, threads = blockDim.x, one = 1;
int x = t, y = 0, z = 0;
p[t] = 0;
__syncthreads();
{spell(kernel.body)}}}
void launch_{kernel.name}(int *g, int a, int b) {{
if ({guard}) return;
{kernel.name}<<<1, {kernel.threads}>>>(g, a, b);
}}
"""
