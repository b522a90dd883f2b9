"""Measures one command, and builds those that are compared."""

import argparse
import os
import shlex
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

BUILD = Path(__file__).resolve().parents[2] / "build"


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    megabytes: float
    status: int
    messages: str


@dataclass(frozen=True)
class Source:
    path: str
    flags: list[str]


def measure(command: list[str]) -> Cost:
    with tempfile.TemporaryFile("w+", errors="replace") as messages:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=messages)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        messages.seek(0)
        cpu = usage.ru_utime + usage.ru_stime
        return Cost(wall, cpu, usage.ru_maxrss / 1024, process.returncode, messages.read())


def keep_to_one_core() -> None:
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})


def sources_of(given: argparse.Namespace) -> list[Source]:
    """The files that smem-tidy would parse, with the include folders that it found for them."""
    listing = subprocess.check_output([given.tool, "--dry-run", "--", *given.flags], text=True)
    return [Source(words[0], words[2:]) for words in map(shlex.split, listing.splitlines())]


def parse_command(source: Source, given: argparse.Namespace) -> list[str]:
    parse = [given.clang, "-fsyntax-only", "--cuda-device-only", "--cuda-gpu-arch=sm_80", "-w"]
    parse += [f"--cuda-path={given.toolkit}", "-isystem", f"{given.toolkit}/include/cccl"]
    return [*parse, *source.flags, "-x", "cuda", source.path]


def lint_command(source: Source, given: argparse.Namespace, *options: str) -> list[str]:
    return [given.tool, f"--cuda-path={given.toolkit}", source.path, *options, "--", *given.flags]


def absolute_path(path: str) -> str:
    return os.path.abspath(path)


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    add = parser.add_argument
    add("folder", type=Path, help="a project, or a folder of programs")
    add("--flags", type=shlex.split, default=[], help="for every compiler, as in --flags='-DA -Ib'")
    add("--tool", type=absolute_path, default=str(BUILD / "bin" / "smem-tidy"))
    add("--clang", default="clang++-22")
    add("--toolkit", default=os.environ.get("CUDA_PATH", "/usr/local/cuda"))
    add("--repeat", type=int, default=3, metavar="N", help="keep the best of N runs (default: 3)")
    return parser
