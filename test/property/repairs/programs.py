"""Draws a correct program, and a twin of it with one fault.

`t` is the thread's index and `v` its running result. The launcher leaves `n` open, and mostly the
block too.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random

LARGEST_SIZE = 70
BLOCKS = (32, 64, 96)
BLOCK_BARRIER = "__syncthreads();"
WARP_BARRIER = "__syncwarp();"
# Both arrays are live at once, so that an alias changes the result.
PROLOGUE = ["a[t] = 1;", "b[t] = 2;", "v += a[t] + b[t];", BLOCK_BARRIER]


@dataclass
class Step:
    """Statements that leave their array free for the next step, and faulty forms of them."""

    right: list[str]
    wrong: dict[str, list[str]] = field(default_factory=dict)
    helper: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Pair:
    fault: str
    right: str
    wrong: str


def exchange(random: Random, s: str) -> Step:
    peer = random.choice(
        [
            "(t + 1) % blockDim.x",
            "blockDim.x - 1 - t",
            "(t + n) % blockDim.x",
            "0",
            "t ^ 1",
            "t ^ 16",
        ]
    )
    barrier = WARP_BARRIER if "^" in peer else BLOCK_BARRIER
    return Step([f"{s}[t] = v;", barrier, f"v += {s}[{peer}];", BLOCK_BARRIER])


def guarded_exchange(random: Random, s: str) -> Step:
    guard, peer = random.choice(
        [
            ("t < n", "t / 2"),
            ("t < 16", "15 - t"),
            ("t % 32 < 8", "t ^ 7"),
            ("t % 2 == 0", "t ^ 2"),
            # Only a few sizes make this divergent, and its text does not show the thread.
            ("column + (n % 23 == 19) < blockDim.x", "t / 2"),
        ]
    )
    store, load = f"{s}[t] = v;", f"v += {s}[{peer}];"
    return Step(
        [f"if ({guard}) {store}", BLOCK_BARRIER, f"if ({guard}) {load}", BLOCK_BARRIER],
        {"guarded": [f"if ({guard}) {{", store, load, "}", BLOCK_BARRIER]},
    )


def tile_loop(random: Random, s: str) -> Step:
    tile = random.choice([8, 16, 32])
    body = exchange(random, s).right
    return Step([f"for (int base = 0; base < n; base += {tile}) {{", "v += base;", *body, "}"])


def strided_copy(_: Random, s: str) -> Step:
    each = "for (int i = t; i < n % blockDim.x + 1; i += blockDim.x)"
    store, load = f"{s}[i] = v + i;", f"v += {s}[i / 2];"
    return Step(
        [f"{each} {store}", BLOCK_BARRIER, f"{each} {load}", BLOCK_BARRIER],
        {"strided": [f"{each} {{", store, load, "}", BLOCK_BARRIER]},
    )


def reduction(random: Random, s: str) -> Step:
    who = random.choice(["t", "t % 32"])
    step = [f"if ({who} < d) {s}[t] += {s}[t + d];", BLOCK_BARRIER]
    loop = ["for (int d = 16; d > 0; d /= 2) {", *step, "}"]
    return Step([f"{s}[t] = v;", BLOCK_BARRIER, *loop, f"v += {s}[0];", BLOCK_BARRIER])


def team_reduction(_: Random, s: str) -> Step:
    """A team of two needs no barrier in the loop."""
    loop = "for (int d = (n > 8 ? 16 : 2) / 2; d > 0; d /= 2) {"
    step = f"if (t % (n > 8 ? 16 : 2) < d) {s}[t] += {s}[t + d];"
    tail = [f"v += {s}[t];", BLOCK_BARRIER]
    return Step(
        [f"{s}[t] = v;", WARP_BARRIER, loop, step, WARP_BARRIER, "}", *tail],
        {"lock step": [f"{s}[t] = v;", loop, step, "}", *tail]},
    )


def scan(_: Random, s: str) -> Step:
    head = [f"{s}[t] = v;", BLOCK_BARRIER, "for (int d = 1; d < blockDim.x; d *= 2) {"]
    tail = [BLOCK_BARRIER, "}", f"v = {s}[t];", BLOCK_BARRIER]
    apart = [f"const int left = t >= d ? {s}[t - d] : 0;", BLOCK_BARRIER, f"{s}[t] += left;"]
    in_place = f"if (t >= d) {s}[t] += {s}[t - d];"
    return Step([*head, *apart, *tail], {"in-place": [*head, in_place, *tail]})


def counter(random: Random, s: str) -> Step:
    atomic, operator = random.choice([("atomicAdd", "+="), ("atomicSub", "-=")])
    head = [f"if (t < 4) {s}[t] = 0;", BLOCK_BARRIER]
    tail = [BLOCK_BARRIER, f"v += {s}[t % 4];", BLOCK_BARRIER]
    return Step(
        [*head, f"{atomic}(&{s}[t % 4], v % 7);", *tail],
        {"lost update": [*head, f"{s}[t % 4] {operator} v % 7;", *tail]},
    )


def helper_call(_: Random, s: str) -> Step:
    body = ["s[threadIdx.x] = v;", BLOCK_BARRIER, "return s[peer];"]
    call = [f"v += swap({s}, v, blockDim.x - 1 - t);", BLOCK_BARRIER]
    return Step(call, helper=body)


STEPS: list[Callable[[Random, str], Step]] = [
    exchange,
    guarded_exchange,
    tile_loop,
    strided_copy,
    reduction,
    team_reduction,
    scan,
    counter,
]


def with_barrier_fault(random: Random, lines: list[str]) -> tuple[str, list[str]]:
    at = random.choice([i for i, line in enumerate(lines) if line.startswith("__sync")])
    before, after = lines[:at], lines[at + 1 :]
    faults = {"deleted": before + after, "weakened": [*before, WARP_BARRIER, *after]}
    if before[-1].endswith(";"):
        faults["misplaced"] = [*before[:-1], lines[at], before[-1], *after]
    return random.choice(list(faults.items()))


def spell(
    body: list[str], helper: list[str], arrays: list[str], launch: str, by_some: str = "out[t]"
) -> str:
    """A second kernel has no shared memory, and a few of its threads compute `by_some`."""
    lines = ["__device__ int swap(int *s, int v, int peer) {", *helper, "}"] if helper else []
    lines += ["__device__ void locate(int &column) { column = threadIdx.x; }"]
    lines += ["__global__ void second(int *out) {", "const int t = threadIdx.x;"]
    lines += [f"if (t < 24) out[t] += {by_some};", BLOCK_BARRIER, "}"]
    lines += ["__global__ void kernel(int *out, int n) {", *arrays]
    lines += ["const int t = threadIdx.x;", "int v = out[t], column;", "locate(column);"]
    lines += [*body, "out[t] = v;", "}"]
    lines += ["void run(int *out, int n, int threads) {"]
    lines += [f"if (n < 1 || n > {LARGEST_SIZE}) return;"]
    lines += [f"if (threads < {BLOCKS[0]} || threads > {BLOCKS[-1]} || threads % 32 != 0) return;"]
    lines += [f"kernel<<<1, {launch}>>>(out, n);", "second<<<1, 32>>>(out);", "}"]
    text, depth = "", 0
    for line in lines:
        depth -= line == "}"
        text += "  " * depth + line + "\n"
        depth += line.endswith("{")
    return text


def draw(seed: int, number: int) -> Pair:
    random = Random(f"{seed} {number}")
    makers = random.choices(STEPS, k=random.randint(1, 3))
    makers += [helper_call] if random.random() < 0.3 else []
    steps = [make(random, random.choice("ab")) for make in makers]
    block = str(random.choice(["threads", "threads", *BLOCKS]))
    is_dynamic = random.random() < 0.5
    arrays = [f"__shared__ int {name}[{BLOCKS[-1]}];" for name in "ab"]
    launch = block
    if is_dynamic:
        arrays = ["extern __shared__ int a[];", "int *b = a + blockDim.x;"]
        launch = f"{block}, 2 * {block} * sizeof(int)"
    body = [*PROLOGUE, *(line for step in steps for line in step.right)]
    helper = next((step.helper for step in steps if step.helper), [])
    right = spell(body, helper, arrays, launch)

    if is_dynamic and random.random() < 0.4:
        counts = {
            "bytes": [
                f", 2 * {block}",
                f", {block} * sizeof(int)",
                f", 2 * {block} * sizeof(short)",
                "",
            ],
            "alias": [f", {block} * sizeof(int)", f", 2 * {block} * sizeof(int)"],
        }
        fault = random.choice(list(counts))
        launch = block + random.choice(counts[fault])
        arrays[1] = "extern __shared__ int b[];" if fault == "alias" else arrays[1]
        return Pair(fault, right, spell(body, helper, arrays, launch))

    faulty = random.choice(steps)
    if faulty.helper:
        helper = [line for line in helper if line != BLOCK_BARRIER]
        by_some = random.choice(["out[t]", "swap(out, out[t], t)"])
        return Pair("helper", right, spell(body, helper, arrays, launch, by_some))
    if faulty.wrong and random.random() < 0.6:
        fault, lines = random.choice(list(faulty.wrong.items()))
    else:
        fault, lines = with_barrier_fault(random, faulty.right)
    body = [*PROLOGUE, *(line for s in steps for line in (lines if s is faulty else s.right))]
    return Pair(fault, right, spell(body, helper, arrays, launch))
