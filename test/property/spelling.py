"""Writes kernels as CUDA, in several styles that mean the same."""

import re
from collections.abc import Iterable
from enum import Enum

from kernels import (
    LARGEST_SIZE,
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


class Style(Enum):
    PLAIN = "plain"
    RESPELLED = "respelled"  # Other names, and other line breaks.
    HELPERS = "helpers"  # Each access in a function of its own.


RENAMES = {"t": "lane", "i": "warp", "sum": "flag", "out": "scratch"}
RENAMES |= {"s0": "zeta", "s1": "dummy", "s2": "barrier"}


def spell_index(index: Index) -> str:
    text = "in[t]" if index.from_input else "t"
    if index.divisor != 1:
        text = f"{text} / {index.divisor}"
    if index.flip:
        text = f"({text} ^ {index.flip})"
    terms = {0: [], 1: [text]}.get(index.stride, [f"{text} * {index.stride}"])
    terms += [f"i * {index.step}"] if index.step else []
    terms += [str(index.offset)] if index.offset or not terms else []
    text = " + ".join(terms)
    if index.modulus:
        text = f"({text}) % {index.modulus}"
    if index.scale != 1:
        text = f"({text}) * {index.scale}"
    return f"{text} + {index.shift}" if index.shift else text


def spell_access(access: Access) -> str:
    array, width = access.array, access.width
    place = f"s{array.number}[{spell_index(access.index)}]"
    value = {Action.STORE_CONSTANT: "1", Action.STORE_SUM: "sum"}.get(access.action, "2 + t")
    if access.action is Action.ATOMIC:
        return f"atomicAdd(&{place}, 1);"
    if access.action is Action.UPDATE:
        return f"{place} += {value};"
    if width == 1:
        return f"sum += {place};" if access.action is Action.LOAD else f"{place} = {value};"
    vector = f"{array.element}{width}"
    view = f"*reinterpret_cast<{vector} *>(&{place})"
    if access.action is Action.LOAD:
        members = " + ".join(f"v.{member}" for member in "xyzw"[:width])
        return f"{{ {vector} v = {view}; sum += {members}; }}"
    return f"{view} = make_{vector}({', '.join([value] * width)});"


def spell_heading(block: Block) -> str:
    if isinstance(block, Loop):
        test = f"i < {block.rounds}" if block.rounds else f"i * {TILE} < n"
        return f"for (int i = 0; {test}; ++i)"
    if isinstance(block, IfRound):
        return f"if (i % {block.modulus} {'==' if block.wanted else '!='} {block.rest})"
    if isinstance(block, If):
        return f"if (t % {block.modulus} >= {block.low} && t % {block.modulus} < {block.high})"
    return "if (t < n)"


def each_element(kernel: Kernel, array: Array) -> str:
    return f"for (int e = t; e < {array.length}; e += {kernel.threads})"


class Source:
    """A whole program. `statements` gives the number of the access that a line belongs to."""

    def __init__(self, kernels: list[Kernel], style: Style) -> None:
        self.style = style
        self.lines: list[str] = []
        self.statements: dict[int, int] = {}
        for kernel in kernels:
            self.add_kernel(kernel)
        self.add("void launch(float *out, const unsigned *in, int n) {")
        self.add(f"if (n < 1 || n > {LARGEST_SIZE}) return;")
        for kernel in kernels:
            self.add(f"k{kernel.number}<<<1, dim3{kernel.block}>>>(out, in, n);")
        self.add("}")
        self.add("int main(int count, char **) {")
        self.add("float *out; cudaMalloc(&out, 1024 * sizeof(float));")
        self.add("unsigned *in; cudaMalloc(&in, 1024 * sizeof(unsigned));")
        self.add("launch(out, in, count);")
        self.add("return cudaDeviceSynchronize(); }")

    def text(self) -> str:
        return "\n".join(self.lines) + "\n"

    def add(self, text: str, access: Access | None = None) -> None:
        if self.style is Style.RESPELLED:
            text = re.sub(r"\w+", lambda word: RENAMES.get(word[0], word[0]), text)
            text = re.sub(r" (?=[=+*%{}])", "\n\t", text)
        for line in text.split("\n"):
            self.lines.append(line)
            if access:
                self.statements[len(self.lines)] = access.number

    def add_helpers(self, kernel: Kernel, body: Iterable[Statement]) -> None:
        for step in body:
            if isinstance(step, Block):
                self.add_helpers(kernel, step.body)
            elif isinstance(step, Access):
                array = f"{step.array.element} *s{step.array.number}"
                name = f"k{kernel.number}_{step.number}"
                self.add(f"__device__ void {name}({array}, int t, int i, float &sum) {{")
                self.add(f"{spell_access(step)} }}", step)

    def add_body(self, kernel: Kernel, body: Iterable[Statement]) -> None:
        for step in body:
            if isinstance(step, Barrier):
                self.add("__syncthreads();" if step.whole_block else "__syncwarp();")
            elif isinstance(step, Block):
                self.add(f"{spell_heading(step)} {{")
                self.add_body(kernel, step.body)
                self.add("}")
            elif self.style is Style.HELPERS:
                counter = "i" if step.index.step else "0"
                self.add(
                    f"k{kernel.number}_{step.number}(s{step.array.number}, t, {counter}, sum);"
                )
            else:
                self.add(spell_access(step), step)

    def add_kernel(self, kernel: Kernel) -> None:
        if self.style is Style.HELPERS:
            self.add_helpers(kernel, kernel.body)
        self.add(f"__global__ void k{kernel.number}(float *out, const unsigned *in, int n) {{")
        self.add("const int t = threadIdx.y * blockDim.x + threadIdx.x; float sum = 0;")
        for array in kernel.arrays:
            declarator = f"{array.element} s{array.number}[{array.length}]"
            self.add(f"__shared__ __align__({array.alignment}) {declarator};")
            self.add(f"{each_element(kernel, array)} s{array.number}[e] = 0;")
        self.add("__syncthreads();")
        # An array that is only written would be left out of the layout.
        self.add(" ".join(f"sum += s{array.number}[0];" for array in kernel.arrays))
        self.add("__syncthreads();")
        self.add_body(kernel, kernel.body)
        self.add("__syncthreads();")
        for array in kernel.kept:
            self.add(f"{each_element(kernel, array)} sum += s{array.number}[e];")
        self.add("out[t] = sum; }")
