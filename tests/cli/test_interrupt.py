"""Ctrl-C gives one exit status, wherever it strikes."""

import subprocess
import sys

STRIKES_IN_EXEC = """
import signal
from refute.cli import main
from refute.commands.clean import Clean

signal.signal(signal.SIGINT, signal.default_int_handler)
Clean.run = lambda *_: exec("signal.raise_signal(signal.SIGINT)")
raise SystemExit(main.main(["clean"]))
"""


def test_an_interrupt_inside_generated_code_exits_with_130(tmp_path):
    (tmp_path / "struck.py").write_text(STRIKES_IN_EXEC)
    ended = subprocess.run([sys.executable, "-m", "struck"], cwd=tmp_path, capture_output=True)
    assert (ended.returncode, ended.stderr) == (130, b"")
