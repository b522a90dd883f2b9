"""%fixes: checks that the tool and the plugin both make exactly the edits that a test shows.

usage: fixes.py TEST SCRATCH [--arch=A] [--checks=C] [--remaining=N]

After its line `---`, TEST is a source file as a diff shows one: each line starts with a space, with
`-` if the fix removes it, or with `+` if the fix adds it. N findings, by default none, may remain.
The two versions are left in SCRATCH as before.cu and after.cu.
"""

import argparse
import difflib
import json
import os
import shutil
import sys
from pathlib import Path

from both_ways import plugin_command, run, tool_command


def version(lines, hidden):
    return "".join(line[1:] or "\n" for line in lines if not line.startswith(hidden))


def expect(path, wanted, who):
    got = path.read_text()
    if got != wanted:
        lines = difflib.unified_diff(wanted.splitlines(), got.splitlines(), lineterm="")
        sys.exit(f"{who} did not make the expected edits:\n" + "\n".join(lines))


parser = argparse.ArgumentParser()
parser.add_argument("test", type=Path)
parser.add_argument("scratch", type=Path)
parser.add_argument("--arch")
parser.add_argument("--checks", default="")
parser.add_argument("--remaining", type=int, default=0)
parser.set_defaults(possible=False, cuda_path=os.environ["CUDA_PATH"])
args = parser.parse_args()

shown = args.test.read_text().split("\n---\n", 1)[1].splitlines(keepends=True)
before, after = version(shown, "+"), version(shown, "-")
shutil.rmtree(args.scratch, ignore_errors=True)
args.scratch.mkdir(parents=True)
(args.scratch / "before.cu").write_text(before)
fixed = args.scratch / "after.cu"
args.file = str(fixed)

fixed.write_text(before)
tool, *options = tool_command(args, [])
report = json.loads(run([tool, "--fix", "--format=json", *options], [0, 1]))
expect(fixed, after, "the tool")
if len(report["findings"]) != args.remaining or any(f["fix"] for f in report["findings"]):
    sys.exit(f"these remain: {json.dumps(report['findings'], indent=2)}")

fixed.write_text(before)
tidy, *options = plugin_command(args, [])
run([tidy, "--fix", *options], [0, 1])
expect(fixed, after, "the plugin")
