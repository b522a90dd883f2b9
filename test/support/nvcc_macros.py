"""Prints a file that compiles only with the macros that nvcc predefines under the given flags."""

import re
import subprocess
import sys

# Each is absent under some flags, and must then be absent here too.
OPTIONAL = [
    "__CUDACC_DEBUG__",
    "__CUDACC_RDC__",
    "__CUDACC_EWP__",
    "__CUDACC_RELAXED_CONSTEXPR__",
    "__CUDA_ARCH_SPECIFIC__",
    "__CUDA_ARCH_FAMILY_SPECIFIC__",
    "__CUDA_ARCH_FEAT_SM90_ALL",
    "__CUDA_ARCH_FEAT_SM100_ALL",
]
NOT_IN_THE_HEADERS = "__CUDACC_VER_BUILD__"

command = ["nvcc", "--dryrun", "-c", "-x", "cu", "/dev/null", *sys.argv[1:]]
steps = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
newest_pass = [step for step in steps if "-D__CUDA_ARCH__=" in step and " -E " in step][-1]
macros = {name: value or "1" for name, value in re.findall(r" -D(\w+)=?(\S*)", newest_pass)}
del macros[NOT_IN_THE_HEADERS]

print("template <long...> struct Values;")
for name, value in macros.items():
    print(f'static_assert(__is_same(Values<{name}>, Values<{value}>), "{name}");')
for name in OPTIONAL:
    if name not in macros:
        print(f"#ifdef {name}\n#error {name} is defined\n#endif")
print("__global__ void kernel() { __shared__ volatile int word; word = 1; }")
