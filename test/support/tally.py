"""Adds up JUnit reports, and prints "N passed, N failed". A missing report is one failure."""

import sys
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

counts = Counter()
for report in map(Path, sys.argv[1:]):
    if not report.exists():
        counts["failed"] += 1
        continue
    for case in ElementTree.parse(report).iter("testcase"):
        tags = {child.tag for child in case}
        counts["failed" if "failure" in tags else "skipped" if "skipped" in tags else "passed"] += 1

skipped = f", {counts['skipped']} skipped" if counts["skipped"] else ""
print(f"{counts['passed']} passed, {counts['failed']} failed{skipped}")
