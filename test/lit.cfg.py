"""Configures lit for every test. Run it through build/bin/smem-lit."""

import os
import shlex
import shutil
import sys
from pathlib import Path

import lit.formats

lit_config.load_config(config, lit_config.params["site_config"])
tests = Path(__file__).parent
build = Path(config.build_dir)

config.name = "smem-tidy"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".cu", ".test"]
config.excludes = ["Inputs", "benchmark", "support"]
config.test_source_root = str(tests)
config.test_exec_root = str(build / "test")


def find_toolkit():
    """Return a folder with include/cuda_runtime.h: the machine's, or the one ./dev fetched."""
    nvcc = shutil.which("nvcc")
    roots = [os.environ.get("CUDA_PATH"), os.environ.get("CUDA_HOME")]
    roots += [nvcc and Path(nvcc).resolve().parents[1], "/usr/local/cuda", "/usr"]
    roots += (build / "deps" / "cuda-13").glob("targets/*")
    return next((str(r) for r in roots if r and Path(r, "include/cuda_runtime.h").exists()), None)


toolkit = find_toolkit()
if not toolkit:
    lit_config.fatal("the tests need the CUDA headers: run ./dev test, or set CUDA_PATH")

folders = [build / "bin", build / "deps" / "tools" / "bin", config.llvm_tools_dir]
path = os.pathsep.join([*map(str, folders), os.environ["PATH"]])
config.environment.update(
    PATH=path,
    CUDA_PATH=toolkit,
    XDG_CACHE_HOME=str(build / "test" / "cache"),
    SMEM_TIDY_PLUGIN=str(build / "lib" / "libSmemTidy.so"),
    GIT_CONFIG_GLOBAL=os.devnull,
    GIT_CONFIG_NOSYSTEM="1",
)

for program in ["nvcc", "compute-sanitizer", "pre-commit", "actionlint", "dpkg-deb", "jsonschema"]:
    if shutil.which(program, path=path):
        config.available_features.add(program)
cuda12 = next((build / "deps" / "cuda-12").glob("targets/*"), None)
if cuda12:
    config.available_features.add("cuda-12")
cutlass = build / "deps" / "cutlass" / "include"
if cutlass.exists():
    config.available_features.add("cutlass")
if (build / "deps" / "sarif" / "schema.json").exists():
    config.available_features.add("sarif-schema")
if Path("/dev/nvidiactl").exists():
    config.available_features.add("gpu")

python = shlex.quote(sys.executable)
both_ways = f"{python} {shlex.quote(str(tests / 'support' / 'both_ways.py'))}"
config.substitutions += [
    ("%scratch", "rm -rf %t && git init -q %t && cd %t"),
    ("%smem-tidy", shlex.quote(str(build / "bin" / "smem-tidy"))),
    ("%check", f"{both_ways} check"),
    ("%fixes", f"{python} {shlex.quote(str(tests / 'support' / 'fixes.py'))} %s %t"),
    ("%silent", f"{both_ways} silent"),
    ("%statuses", f"{python} {shlex.quote(str(tests / 'support' / 'statuses.py'))}"),
    ("%status", f"{python} {shlex.quote(str(tests / 'support' / 'exits_with.py'))}"),
    ("%plugin", shlex.quote(config.environment["SMEM_TIDY_PLUGIN"])),
    ("%python", python),
    ("%cmake", shlex.quote(config.cmake)),
    ("%toolkit", shlex.quote(toolkit)),
    ("%cutlass", shlex.quote(str(cutlass))),
    ("%cuda12", shlex.quote(str(cuda12))),
    ("%root", shlex.quote(str(tests.parent))),
    ("%build", shlex.quote(str(build))),
]
