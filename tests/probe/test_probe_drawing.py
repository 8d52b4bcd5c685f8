"""refute replaces one private function of Hypothesis. This fails if that stops working."""

import subprocess
import sys

DRAW = """
import sys
from refute.probe.inputs.drawing import drawn_values, st
if sys.argv[1:]:
    import constants_of_the_user
print(drawn_values(st.integers(), 300, "seed"))
"""


def test_draws_ignore_the_constants_of_loaded_modules_and_write_no_file(tmp_path_factory):
    # Hypothesis passes over modules below a folder named `test` or `tests`.
    folder = tmp_path_factory.mktemp("drawing")
    (folder / "constants_of_the_user.py").write_text(f"LIMITS = {list(range(70001, 70041))}")
    plain, with_constants = (
        subprocess.check_output([sys.executable, "-B", "-c", DRAW, *words], cwd=folder)
        for words in ([], ["import"])
    )
    assert plain == with_constants
    assert [path.name for path in folder.iterdir()] == ["constants_of_the_user.py"]
