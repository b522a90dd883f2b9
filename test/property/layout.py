"""Holds the static layout to ptxas on random files, and fails on each kernel that differs.

Sizes and alignments are drawn so that another order of the variables takes other padding.
"""

import argparse
import re
import subprocess
import sys
from pathlib import Path
from random import Random

ELEMENTS = ["char", "char", "short", "int", "double", "float4"]
KERNELS_IN_FILE = 12


class File:
    """Kernels with variables of their own, of helpers, of template helpers and at file scope."""

    def __init__(self, seed: int, number: int) -> None:
        self.random = Random(f"{seed} {number}")
        self.names = (f"v{index}" for index in range(10_000))
        self.lines = [
            "template <class T> __device__ void use(T *array, char *out) {",
            "  reinterpret_cast<char *>(array)[out[0]] = out[1];",
            "  __syncthreads();",
            "  out[threadIdx.x] = reinterpret_cast<char *>(array)[out[2]];",
            "}",
        ]
        shared_uses = [self.outside_kernel() for _ in range(3)]
        for kernel in range(KERNELS_IN_FILE):
            uses = [self.outside_kernel() for _ in range(self.random.randint(0, 3))]
            uses += [self.local() for _ in range(self.random.randint(1, 3))]
            uses += self.random.sample(shared_uses, self.random.randint(0, 2))
            if self.random.random() < 0.3:
                name, declaration = self.variable()
                uses.append(f"{declaration} {name}[out[3]] = {{}};")
            self.random.shuffle(uses)
            self.lines += [f'extern "C" __global__ void k{kernel}(char *out) {{', *uses, "}"]

    def variable(self) -> tuple[str, str]:
        name, element = next(self.names), self.random.choice(ELEMENTS)
        return name, f"__shared__ {element} {name}[{self.random.choice([3, 5, 9, 17, 33])}];"

    def local(self) -> str:
        name, declaration = self.variable()
        return f"{declaration} use({name}, out);"

    def outside_kernel(self) -> str:
        """Declares a variable at file scope or in a helper, and gives a statement that uses it."""
        place = self.random.choice(["file", "helper", "template"])
        if place == "file":
            name, declaration = self.variable()
            self.lines.append(declaration)
            return f"use({name}, out);"
        helper = next(self.names)
        heading = "template <class T> __device__ void {}(T *out)"
        if place == "helper":
            heading = "__device__ void {}(char *out)"
        self.lines.append(f"{heading.format(helper)} {{ {self.local()} }}")
        return f"{helper}(out);"


def output_of(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{command[0]}: exit status {done.returncode}\n{done.stderr}")
    return done.stdout + done.stderr


def bytes_by_nvcc(path: Path, flags: list[str]) -> dict[str, int]:
    binary = path.with_suffix(".cubin")
    log = output_of("nvcc", *flags, "-w", "-cubin", "-Xptxas=-v", path, "-o", binary)
    if "-rdc=true" in flags:  # The linker lays out relocatable code.
        log = output_of("nvlink", "-v", flags[0], binary, "-o", path.with_suffix(".linked"))
    sizes = re.findall(r"(?:entry function|properties for) '(k\d+)'.*?(\d+) bytes smem", log, re.S)
    return {name: int(size) for name, size in sizes}


def bytes_by_tool(path: Path, flags: list[str]) -> dict[str, int]:
    drawing = output_of("smem-tidy", "map", "--no-cache", path, "--", *flags)
    return {name: int(size) for name, size in re.findall(r": (k\d+): (\d+) static", drawing)}


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--files", type=int, default=3)
    options = parser.parse_args()

    options.folder.mkdir(parents=True, exist_ok=True)
    agreeing = differing = 0
    for number in range(options.files):
        path = options.folder / f"layout{number}.cu"
        path.write_text("\n".join(File(options.seed, number).lines) + "\n")
        for mode in ([], ["-G"], ["-rdc=true"]):
            flags = ["-arch=sm_80", *mode]
            ours = bytes_by_tool(path, flags)
            for name, size in bytes_by_nvcc(path, flags).items():
                if ours.get(name) == size:
                    agreeing += 1
                else:
                    differing += 1
                    print(f"{path} {mode}: {name} has {size} bytes, not {ours.get(name)}")
    print(f"{agreeing} layouts agree, {differing} differ")
    return 1 if differing else 0


if __name__ == "__main__":
    sys.exit(main())
