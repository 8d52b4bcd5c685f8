"""What refute has told this process about its sandbox; `sandbox/run.py` writes it."""

import json
import os

with open(os.environ["REFUTE_TERMS"], "rb") as _file:
    TERMS = json.load(_file)
