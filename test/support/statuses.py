"""%statuses ARGUMENTS...: lints, and prints each finding and each kernel's status on a line."""

import json
import subprocess
import sys
from pathlib import Path

command = ["smem-tidy", "--format=json", *sys.argv[1:]]
done = subprocess.run(command, capture_output=True, text=True, check=False)
if done.returncode not in (0, 1):
    sys.exit(f"exit status {done.returncode}\n{done.stderr}")
report = json.loads(done.stdout)
for found in report["findings"]:
    print(
        f"finding {Path(found['file']).name}:{found['line']} {found['check']}: {found['message']}"
    )
for kernel in report["kernels"]:
    print(f"kernel {kernel['name']} {kernel['status']}: {kernel['reason']}")
for kernel in report["kernels"]:
    proved, assumed = " ".join(kernel["proved"]), "; ".join(kernel["assumptions"])
    print(f"proved {kernel['name']}: [{proved}] [{assumed}]")
for kernel in report["kernels_without_shared_memory"]:
    print(f"plain {kernel['name']}")
