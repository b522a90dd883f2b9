"""%status N COMMAND...: runs the command, and fails unless it exits with N."""

import subprocess
import sys

expected, *command = sys.argv[1:]
status = subprocess.run(command, check=False).returncode
if status != int(expected):
    sys.exit(f"exit status {status}, expected {expected}")
