"""How many public functions get a verdict: `probe_reach.py REPORT...`, of `refute probe --json`.

It also lists the findings, so that each can be read and judged.
"""

import json
import sys
from collections import Counter
from pathlib import Path

NO_FUNCTION_TO_PROBE = ("has no body to call", "is a test")


def main() -> None:
    for report in sys.argv[1:]:
        files = json.loads(Path(report).read_text())
        public = [
            each
            for file in files.values()
            for each in file["functions"]
            if not any(part.startswith("_") for part in each["function"].split("."))
            and each["reason"] not in NO_FUNCTION_TO_PROBE
        ]
        ends = Counter(each["status"] for each in public)
        promised = sum(bool(each["properties"]) for each in public)
        verdicts = f"{ends['OK'] + ends['VIOLATED']} of {len(public)} with a verdict"
        used = Counter(k for each in public if each["status"] == "OK" for k in each["stand_ins"])
        verdicts += "".join(f", {count} with {kind}" for kind, count in sorted(used.items()))
        print(f"{report}: {verdicts}, {ends['VIOLATED']} findings, {promised} with a promise")
        for path, file in files.items():
            for finding in file["findings"]:
                print(f"  {path}:{finding['line']} {finding['kind']} {finding['detail']}")


if __name__ == "__main__":
    main()
