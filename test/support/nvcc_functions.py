"""Prints a file that calls each device function which nvcc declares in an empty file."""

import re
import subprocess
import sys

DECLARATION = re.compile(
    r"^(?:extern|static|inline| )*[^(){};=]*?(\w+) ?\(([^(){}]*)\)", re.MULTILINE
)
# The compiler's and the runtime's own helpers, which no manual names.
INTERNAL = re.compile(
    r"__(nv_|nvvm_|cuda|internal|.*_impl$|.*Atomic|assert|finite|isnan|isinf|signbit)"
)
NOT_CALLS = {"new", "delete", "operator", "sizeof", "__prof_trigger"}  # The last is a macro.

command = ["nvcc", "-E", "-x", "cu", "/dev/null", *sys.argv[1:]]
text = subprocess.run(command, capture_output=True, text=True, check=True).stdout
without_templates = re.sub(r"\btemplate ?<[^;{]*", "", text)
lines = [line for line in without_templates.splitlines() if "((device))" in line]
declared = re.sub(r"__attribute__ ?\(\((?:[^()]|\([^()]*\))*\)\)", "", "\n".join(lines))
functions = {
    (name, re.sub(r"=[^,]*", "", parameters))
    for name, parameters in DECLARATION.findall(declared)
    if not INTERNAL.match(name) and name not in NOT_CALLS and "..." not in parameters
}
assert len(functions) > 500, "the declarations were not found"

for index, (name, parameters) in enumerate(sorted(functions)):
    print(
        f"template <class> struct Call{index}; "
        f"template <class... A> struct Call{index}<void(A...)> "
        f"{{ static __device__ void make(A... a) {{ {name}(a...); }} }}; "
        f"template struct Call{index}<void({parameters})>;"
    )
print("__global__ void kernel() { __shared__ volatile int word; word = 1; }")
