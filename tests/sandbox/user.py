"""Runs commands in the sandbox on behalf of a test, which may be another user's.

Reads one request a line and answers each. It needs nothing but refute's own source.
"""

import json
import os
import sys
import tempfile
from dataclasses import asdict
from pathlib import Path

from refute.environment.discovery import Interpreters
from refute.sandbox import Level, Limits, Policy, run_command
from refute.sandbox.levels import obstacle

INTERPRETERS = Interpreters()


def answer(request):
    if "obstacle" in request:
        tempfile.tempdir = "/tmp"
        return obstacle(Level(request["obstacle"]))
    os.environ.update(request["environment"])
    tempfile.tempdir = os.environ["TMPDIR"]
    policy = Policy(
        INTERPRETERS.choose(Path.cwd(), request["python"], typed=True),
        readable=(Path(request["project"]),),
        limits=Limits(**request["limits"]),
        loopback=request["loopback"],
    )
    return asdict(run_command([policy.interpreter.executable, "-c", request["code"]], policy))


for line in sys.stdin:
    print(json.dumps(answer(json.loads(line))), flush=True)
