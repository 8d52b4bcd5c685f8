"""Runs the bundled refute. Under `python -I -S`, it sees only itself and the standard library."""

import os
import runpy
import sys

sys.path.insert(0, os.path.join(os.path.dirname(os.path.abspath(__file__)), "libs"))
runpy.run_module("refute", run_name="__main__")
