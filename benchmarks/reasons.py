"""Counts why the names of a project were not decided, to show where more work would pay.

python benchmarks/reasons.py PROJECT [--python PYTHON] [--show REASON]
"""

import argparse
import sys
from collections import Counter
from pathlib import Path

from refute.project.files import walk
from refute.semantic.answers import REASONS
from refute.session.session import Checker
from refute.syntax.text import Unreadable


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    parser.add_argument("--python")
    parser.add_argument("--show", nargs="+", default=[], help="list the places with these reasons")
    args = parser.parse_args()
    counts = Counter()
    with Checker(args.python, follows_edits=False) as checker:
        for path in walk(args.project.resolve()):
            try:
                explanations = checker.explain(path, range(sys.maxsize))
            except Unreadable:
                continue
            counts.update(each.reason or each.outcome for each in explanations)
            for each in (each for each in explanations if each.reason in args.show):
                print(f"{path}:{each.span.line}: {each.reason} {each.claim} {each.subject}")
    for key, count in counts.most_common():
        text = REASONS[key].text if key in REASONS else ""
        print(f"{count:8,} {count / counts.total():6.1%}  {key:22} {text}")


main()
