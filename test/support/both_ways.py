"""%check and %silent: run one file through the tool and through the clang-tidy plugin.

usage: both_ways.py check|silent FILE [--check-prefix=P] [--match=FILE] [options] [-- flags]

`check` matches each output against the CHECK lines of FILE (or of --match) and fails on a warning
that they do not expect. `silent` wants no finding, and every kernel checked. The options are
--checks, --possible, --arch and --cuda-path.
"""

import argparse
import json
import os
import shlex
import subprocess
import sys


def run(command, statuses, text=None):
    done = subprocess.run(
        command, input=text, capture_output=True, text=True, errors="replace", check=False
    )
    if done.returncode not in statuses:
        shown = text or done.stdout
        sys.exit(f"{shlex.join(command)}: exit status {done.returncode}\n{shown}{done.stderr}")
    return done.stdout


def tool_command(args, flags):
    options = [f"--checks={args.checks}", f"--cuda-path={args.cuda_path}"]
    options += ["--possible"] if args.possible else []
    options += [f"--arch={args.arch}"] if args.arch else []
    return ["smem-tidy", args.file, *options, "--", *flags]


def plugin_command(args, flags):
    config = {
        "Checks": f"-*,smem-*,{args.checks}",
        "HeaderFilterRegex": ".*",
        "CheckOptions": {"smem-tidy.Possible": str(args.possible).lower()},
    }
    options = [f"--load={os.environ['SMEM_TIDY_PLUGIN']}", f"--config={json.dumps(config)}"]
    cuda = ["-x", "cuda", "--cuda-device-only", f"--cuda-gpu-arch={args.arch or 'sm_80'}", "-w"]
    cuda += [f"--cuda-path={args.cuda_path}", "-nocudalib"]
    cuda += ["-isystem", f"{args.cuda_path}/include", "-isystem", f"{args.cuda_path}/include/cccl"]
    return ["clang-tidy", "--quiet", *options, args.file, "--", *cuda, *flags]


def check(args, flags):
    matcher = ["FileCheck", args.match or args.file, f"--check-prefixes={args.check_prefix}"]
    matcher += ["--implicit-check-not={{: warning: }}", "--dump-input=never"]
    run(matcher, [0], run(tool_command(args, flags), [1]))
    run(matcher, [0], run(plugin_command(args, flags), [0, 1]))


def silent(args, flags):
    command = tool_command(args, flags)
    command.insert(1, "--format=json")
    report = json.loads(run(command, [0]))
    unchecked = [kernel for kernel in report["kernels"] if kernel["status"] != "checked"]
    if unchecked or not report["kernels"] + report["kernels_without_shared_memory"]:
        sys.exit(f"not every kernel was checked: {json.dumps(unchecked, indent=2)}")
    output = run(plugin_command(args, flags), [0, 1])
    if "[smem-" in output:
        sys.exit(f"the plugin is not silent:\n{output}")


def main():
    words = sys.argv[1:]
    split = words.index("--") if "--" in words else len(words)
    parser = argparse.ArgumentParser()
    parser.add_argument("mode", choices=["check", "silent"])
    parser.add_argument("file")
    parser.add_argument("--check-prefix", "--check-prefixes", default="CHECK")
    parser.add_argument("--match")
    parser.add_argument("--checks", default="")
    parser.add_argument("--possible", action="store_true")
    parser.add_argument("--arch")
    parser.add_argument("--cuda-path", default=os.environ["CUDA_PATH"])
    args = parser.parse_args(words[:split])
    (check if args.mode == "check" else silent)(args, words[split + 1 :])


if __name__ == "__main__":
    main()
