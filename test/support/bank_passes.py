"""Holds smem-bank-conflict's JSON, on standard input, to the passes that a GPU counted."""

import json
import re
import sys
from pathlib import Path

reported = {
    finding["kernel"]: int(re.search(r"take (\d+) passes", finding["message"])[1])
    for finding in json.load(sys.stdin)["findings"]
}
rows = [line.split("\t") for line in Path(sys.argv[1]).read_text().splitlines()]
for name, counted in rows:
    # With no finding, the access may take one pass for each 128 bytes that the warp asks for.
    free_of_conflict = int(re.search(r"\d+", name)[0]) // 4
    agrees = (
        reported[name] == int(counted) if name in reported else int(counted) <= free_of_conflict
    )
    assert agrees, f"{name}: the GPU counted {counted} passes, and we say {reported.get(name)}"
print(f"{len(rows)} patterns agree, {len(reported)} with a conflict")
