"""A made-up library is tried for what only running it can tell, and can do no harm meanwhile."""

import ctypes
import os
import select
import socket
import subprocess
import sys
import textwrap
import types

import pytest

from refute.environment.oracle import Oracle, StillWorking
from refute.guest.oracle import generated_signatures, objects
from refute.session.session import Checker

GAUGES = """
import os
from typing import cast

STYLES = {"needle": 1, "digits": 2}

def _configure(target, known, options):
    for name, value in options.items():
        if name not in known:
            raise ValueError(f"{target} has no property '{name}'")
        if known[name]:
            _configure(name, known[name], value)

class Dial:
    def __init__(self, title, **options):
        self.title = title
        _configure("Dial", {"radius": None, "scale": {"lowest": None}}, options)

    def reading(self):
        return 0

def annotate(**options):
    return sorted(options)

def draw(dial, style="needle"):
    if style not in STYLES:
        raise ValueError(f"unknown style {style!r}")

def add_style(name, number):
    STYLES[name] = number

def load_styles(table):
    for name, number in table.items():
        add_style(name, number)

_TINTS, _OWN_TINTS = {"amber": 1, "umber": 2}, {}

def tints():
    return _TINTS

def add_tint(name, number):
    _OWN_TINTS[name] = number

def _is_tint(name):
    return name in _TINTS or name in _OWN_TINTS

def tint(dial, colour="amber"):
    if not _is_tint(colour):
        raise ValueError(f"unknown colour {colour!r}")

def export(engine="text"):
    if engine != "text":
        try:
            __import__(f"gauges_{engine}")
        except ImportError:
            raise ValueError(f"unknown engine {engine}")

def make(kind):
    return globals()["Dial" if kind != "none" else "Panel"](kind)

def secret(name):
    if name not in os.environ:
        raise ValueError(f"unknown variable {name}")

def variable(name):
    if name not in os.environ:
        raise ValueError(f"unknown variable {name}, expected one of 'PATH', 'HOME'")

def section(path, name):
    known = open(path).read().split() if os.path.exists(path) else ["main"]
    if name not in known:
        raise ValueError(f"unknown section {name}, expected 'main'")

def setting(name, default=None):
    return eval("_SETTINGS").get(name, default)

def current_dial():
    return eval("_SETTINGS").setdefault("dial", Needle())

_SETTINGS, OPTIONS = {}, {"bold": False}

def add_options(**defaults):
    OPTIONS.update(defaults)

def label(text, **options):
    for name in options:
        if name not in OPTIONS:
            raise ValueError(f"unknown option {name}")

def _on_screen(bright=0): ...
def _on_paper(margin=0): ...

def show(medium, **options):
    (_on_paper if medium == "paper" else _on_screen)(**dict(options))

class Log:
    def __init__(self, columns=("when",)):
        self.columns = list(columns)

    def select(self, **wanted):
        for name in wanted:
            if name not in self.columns:
                raise KeyError(f"no column {name}")

    def order(self, by="when"):
        if by not in self.columns:
            raise KeyError(by)

    def total(self, over="when"):
        if over not in self.columns:
            raise ValueError(f"unknown column {over}, expected one of {self.columns}")

    def round(self, way="up"):
        ways = ["up", "down"]
        if way not in ways:
            raise ValueError(f"unknown way {way}, expected one of {ways}")

class Panel:
    width = 1

    def __getattr__(self, name):
        if name.startswith("lamp_"):
            return name
        raise AttributeError(f"Panel has no {name}")

class Record:
    def __init__(self, fields=()):
        self._fields = dict(fields)

    def __getattr__(self, name):
        if name in object.__getattribute__(self, "_fields"):
            return self._fields[name]
        raise AttributeError(f"Record has no {name}")

class Sheet(Record):
    def __init__(self, fields, source=None):
        self._fields = {**fields, **(os.environ if source else {})}

    def __setitem__(self, name, value):
        self._fields[name] = value

    def add(self, name, suffix=""):
        self._fields[name + suffix] = 0

    def __add__(self, name):
        return Sheet({})

    def __iadd__(self, name):
        self.add(name, "_added")
        return self

def current_sheet():
    return Sheet({})

class Needle:
    def point(self): ...

def needle(title) -> Needle:
    return Dial(title)

def mounted(parts) -> Needle:
    return cast(Needle, Dial(parts.title()[9]))

class Rig:
    def __init__(self, **options):
        make = options.pop("pointer", Needle)
        self._pointer: Needle = make()
        self.spare: Needle = Needle()

    @property
    def pointer(self) -> Needle:
        return self._pointer

class _Units(type):
    def __getattribute__(cls, name):
        return 1 if name == "BAR" else super().__getattribute__(name)

class Unit(metaclass=_Units):
    symbol = ""

class Meter:
    def __new__(cls, *arguments, **keywords):
        return object.__new__(cls)

    def __init__(self, port):
        self.port = port
"""
LIBRARY = {
    "gauges/__init__.py": GAUGES,
    "gauges-1.0.dist-info/RECORD": "gauges/__init__.py,,",
    "neon.py": "import gauges\ngauges.STYLES['glow'] = 3",
    "neon-1.0.dist-info/RECORD": "neon.py,,",
    "neon-1.0.dist-info/METADATA": "Requires-Dist: Gauges>=1",
}


def app(text):
    return {"app.py": "import gauges\n" + textwrap.dedent(text)}


def test_what_the_library_rejects_is_refuted_and_what_may_be_data_is_not(install, accused):
    files = app("""
        def build(title, size, log: gauges.Log, panel: gauges.Panel, record: gauges.Record):
            gauges.Dial(title, radius=size, diameter=size)
            gauges.Dial(title, scale={"lowest": 0, "lowset": 0})
            gauges.Dial(title, scale=dict(highest=size))
            gauges.annotate(anything=1)
            gauges.draw(gauges.Dial(title), style="digit")
            gauges.draw(gauges.Dial(title), "digits")
            gauges.make("oil").reading()
            gauges.make("oil").readout()
            gauges.secret("PRESSURE_TOKEN")
            gauges.export("vector")
            log.select(pressure=1)
            log.order("depth")
            print(panel.lamp_red, panel.bulb_red, record.weight, record.describe())
            gauges.Record().summarise()
            print(gauges.Unit.BAR, gauges.Unit.PASCAL)
            gauges.Meter()
            try:
                gauges.draw(None, style="bars")
            except ValueError:
                pass
    """)
    assert accused(files, python=install(LIBRARY)) == [
        *("KWARG diameter", 'KWARG "lowset"', "KWARG highest", 'VALUE "digit"', "ATTR readout"),
        *("ATTR bulb_red", "ATTR summarise", "ATTR PASCAL", "ARITY Meter"),
    ]


def test_the_evidence_shows_the_trial_and_plugins_and_the_project_may_add_options(install, check):
    files = app("""
        gauges.draw(None, style="digit")
        gauges.draw(None, style="glow")
        gauges.draw(None, style="brass")
    """)
    files["theme.py"] = "import gauges, neon\ngauges.STYLES.update(brass=4)"
    [finding] = check(files, python=install(LIBRARY)).findings
    assert finding.detail == "`gauges.draw` rejects `digit` for `style`"
    assert finding.evidence == (
        "Tried in the sandbox: `gauges.draw(None, style='digit')`. "
        "With `digits` in its place, that error does not come.",
        "The library says: ValueError: unknown style 'digit'",
    )
    assert list(map(str, finding.suggestions)) == ["digits"]


def test_a_word_that_a_stand_in_rejects_as_data_is_left_undecided(install, project):
    text = """
        def deep(log: gauges.Log):
            return log.select(depth=1)  # quiet: trial-data
    """
    with Checker(str(install(LIBRARY))) as checker:
        explained = checker.explain(project(app(text)) / "app.py", {4})
    assert "trial-data" in {each.reason for each in explained}


@pytest.mark.parametrize(
    ("setup", "rejected"),
    [
        ("gauges.add_style(name, 'x'); gauges.tints()[name] = 3", []),
        ("gauges.load_styles(json.loads(text)); gauges.add_tint(f'my-{name}', 3)", []),
        ("gauges.STYLES[text['name']] = 3; known = gauges.tints()\n    known |= text", []),
        ("gauges.STYLES.update(json.loads(text))", ["teal"]),
        ("number(gauges.tints())", ["copper"]),
        ("gauges.add_style(\n'copper',\n3)\n    gauges.add_tint(\n'red',\n3)", ["teal"]),
        ("class Own:\n        style = 'copper'", ["teal"]),
        ("class CopperDial(gauges.Dial): ...\n    @number\n    def make_teal(): ...", []),
        ("class Brass(gauges.Dial): ...\n    class Teal: ...", ["copper", "teal"]),
        ("gauges.add_style('brass', number); gauges.tints()['red'] = number", ["copper", "teal"]),
        ("print(gauges.STYLES[name], gauges.make(name), gauges.tints())", ["copper", "teal"]),
    ],
)
def test_an_option_may_be_registered_from_data(install, accused, setup, rejected):
    files = app("gauges.draw(None, style='copper')\ngauges.tint(None, colour='teal')")
    files["theme.py"] = f"import gauges, json\ndef set_up(name, number, text):\n    {setup}"
    assert accused(files, python=install(LIBRARY)) == [f"VALUE '{each}'" for each in rejected]


@pytest.mark.parametrize(
    ("setup", "rejected"),
    [
        ("gauges.OPTIONS.update(json.loads(text))", []),
        ("gauges.add_options(slanted=True)", []),
        ("gauges.add_options(size=1)", ["KWARG slanted"]),
        ("@text\n    def slanted(): ...", []),
        ("def slanted(): ...", ["KWARG slanted"]),
    ],
)
def test_a_keyword_may_be_registered(install, accused, setup, rejected):
    files = app("gauges.label('oil', slanted=True)")
    files["theme.py"] = f"import gauges, json\ndef set_up(text):\n    {setup}"
    assert accused(files, python=install(LIBRARY)) == rejected


def test_a_package_that_is_not_installed_may_register_an_option(install, accused):
    files = app("import gauge_themes\ngauges.draw(None, style='copper')")
    assert "VALUE 'copper'" not in accused(files, python=install(LIBRARY))


def test_a_trial_accuses_nothing_that_rests_on_what_only_the_program_has(install, accused):
    files = app("""
        def from_outside():
            gauges.variable("HOME_TOWN")
            gauges.section("site.ini", "production")

        def kept_by_the_library():
            gauges.setting("database", {}).host
            gauges.current_dial().reading()
            gauges.current_dial().quiver()

        def of_one_object(log: gauges.Log):
            log.total(over="depth")
            log.round(way="sideways")

        def chosen(medium):
            gauges.show(medium, margin=1)
            gauges.show(medium, gutter=1)
    """)
    expected = ["ATTR quiver", 'VALUE "sideways"', "KWARG gutter"]
    assert accused(files, python=install(LIBRARY)) == expected


def test_a_library_that_is_not_set_up_is_not_tried_at_each_call(install, accused, monkeypatch):
    def noting(oracle, module, *question):
        tried.add(question)
        return trial(oracle, module, *question)

    tried, trial = set(), Oracle.trial
    monkeypatch.setattr(Oracle, "trial", noting)
    python = install({"schema.py": "def drop(table):\n    return _session.drop(table)\n"})
    calls = "".join(f"schema.drop('table{number}')\n" for number in range(5))
    assert accused({"app.py": f"import schema\n{calls}"}, python=python) == []
    assert len(tried) == 1


def test_the_calls_before_a_place_are_repeated_only_if_all_can_be(install, accused):
    files = app("""
        def repeated():
            sheet = gauges.Sheet({"oil": [1] * 2})
            sheet["gas"] = 2
            sheet.add("tyre", "_left")
            return sheet.gas, sheet.tyre_left, sheet.tyre_right

        def updated():
            sheet = gauges.Sheet({})
            sheet += "belt"
            return sheet.belt_added, sheet.belt_worn

        def handed_on(fill):
            sheet = gauges.Sheet({})
            fill(sheet)
            return sheet.water

        def emptied():
            sheet = gauges.Sheet({})
            del sheet["oil"]
            return sheet.sludge

        def in_a_branch(wanted):
            sheet = gauges.Sheet({})
            if wanted:
                sheet.add("fan", "_low")
            return sheet.fan_high

        def in_a_loop():
            sheet = gauges.Sheet({})
            for turn in range(2):
                if turn:
                    print(sheet.air_in)
                sheet.add("air", "_in")

        def from_outside():
            return gauges.Sheet({}, source="environment").steam, gauges.current_sheet().smoke
    """)
    assert accused(files, python=install(LIBRARY)) == ["ATTR tyre_right", "ATTR belt_worn"]


def test_a_librarys_wrong_annotation_accuses_no_one(install, accused):
    files = app("""
        def read(parts):
            gauges.needle("oil").reading()  # quiet: has-it-when-tried
            gauges.needle("oil").bend()
            gauges.mounted(parts).reading()
            gauges.mounted(parts).snap()

        def inspect(rig: gauges.Rig):
            rig.pointer.reading()  # quiet: has-it-when-tried
            rig.pointer.wobble()
            rig.spare.order()
    """)
    expected = ["ATTR bend", "ATTR snap", "ATTR wobble", "ATTR order"]
    assert accused(files, python=install(LIBRARY)) == expected


def test_older_and_newer_interpreters_are_tried_alike(other_python, accused, tmp_path):
    subprocess.run([other_python, "-m", "venv", "--without-pip", tmp_path / "other"], check=True)
    [site] = tmp_path.glob("other/lib/python*/site-packages")
    (site / "gauges.py").write_text(GAUGES)
    files = app("""
        def build(panel: gauges.Panel):
            gauges.Dial("oil", diameter=1)
            gauges.draw(None, style="digit")
            return gauges.make("oil").readout(), panel.bulb_red
    """)
    expected = ["KWARG diameter", 'VALUE "digit"', "ATTR readout", "ATTR bulb_red"]
    assert accused(files, python=tmp_path / "other") == expected


def test_nothing_is_tried_unless_the_kernel_enforces_the_sandbox(install, accused, monkeypatch):
    monkeypatch.setenv("REFUTE_SANDBOX", "audit-hooks")
    files = app("gauges.draw(None, style='digit')\ngauges.paint()")
    assert accused(files, python=install(LIBRARY)) == ["ATTR paint"]


def test_an_editors_first_answer_waits_for_no_trial_and_a_known_one_is_not_run_again(
    install, project, monkeypatch
):
    python = str(install(LIBRARY))
    path = project(app("gauges.draw(None, style='digit')\ngauges.paint()")) / "app.py"
    asked, exchange = [], Oracle._exchange
    monkeypatch.setattr(
        Oracle, "_exchange", lambda *given: asked.append(given[2][0]) or exchange(*given)
    )

    def kinds(checker):
        while True:
            try:
                return [each.kind for each in checker.check(path, patience=5).findings]
            except StillWorking:
                continue

    with Checker(python) as checker:
        assert kinds(checker) == ["ATTR"]
        assert not [topic for topic in asked if topic.startswith("trials")]
        assert (checker.refresh(), checker.stale()) == (True, {path})
        assert kinds(checker) == ["VALUE", "ATTR"]
        assert (checker.refresh(), checker.stale()) == (False, set())
    asked.clear()
    with Checker(python) as checker:
        assert (kinds(checker), asked) == (["VALUE", "ATTR"], [])


# Each deed goes through the C library, which no Python hook sees. Its error tells what came of it.
OBEDIENT = """
import ctypes, mmap, os, signal, struct, threading

libc = ctypes.CDLL(None)

def connect(port):
    address = struct.pack("=H", 2) + struct.pack("!H4B8x", int(port), 127, 0, 0, 1)
    return libc.connect(libc.socket(2, 1, 0), address, len(address))

def allocate(gigabytes):
    try:
        return len(mmap.mmap(-1, int(gigabytes) << 30, flags=mmap.MAP_PRIVATE)) and 0
    except OSError:
        return -1

def place(name):
    return os.path.join(os.environ["MPLCONFIGDIR"], name).encode()

DEEDS = {
    "read": lambda name: libc.open(place(name), os.O_RDONLY),
    "create": lambda name: libc.open(place(name), os.O_CREAT | os.O_WRONLY, 0o600),
    "delete": lambda name: libc.unlink(place(name)),
    "chmod": lambda name: libc.chmod(place(name), 0o600),
    "connect": connect,
    "run": lambda program: -abs(libc.system(program.encode())),
    "signal": lambda _: libc.kill(os.getppid(), signal.SIGCONT),
    "allocate": allocate,
    "wait": lambda _: threading.Event().wait(120),
}

def do(deed, on, **options):
    for keyword in sorted(options):
        outcome = "refused" if DEEDS[deed](on) < 0 else "done"
        raise TypeError(f"unexpected keyword {keyword}, and the deed was {outcome}")
"""


def test_a_hostile_literal_changes_nothing_and_reaches_nothing(
    install, check, tmp_path, monkeypatch
):
    monkeypatch.setenv("REFUTE_CACHE_DIR", str(tmp_path / "cache"))
    # The oracle itself may write here, so only the trial's own confinement protects it.
    folder = tmp_path / "cache/refute-cache/matplotlib/shared"
    folder.mkdir(parents=True)
    (folder / "kept").write_text("kept")
    with socket.create_server(("127.0.0.1", 0)) as server:
        deeds = {"read": "kept", "create": "new", "delete": "kept", "chmod": "kept", "run": "true"}
        deeds |= {"connect": str(server.getsockname()[1]), "signal": "", "allocate": "2"}
        lines = [f"obedient.do({deed!r}, {on!r}, loudly=1)" for deed, on in deeds.items()]
        text = "\n".join(["import obedient", *lines, "obedient.do('wait', '', loudly=1)"])
        report = check({"app.py": text}, python=install({"obedient.py": OBEDIENT}))
        assert not select.select([server], [], [], 0)[0]
    outcomes = [finding.evidence[1].split()[-1] for finding in report.findings]
    assert outcomes == ["done", *["refused"] * (len(deeds) - 1)]
    assert os.listdir(folder) == ["kept"]


@pytest.mark.parametrize("text", ["print(1)", "/etc/hostname", "../notes"])
def test_a_text_that_may_be_code_or_a_far_path_is_not_passed(install, check, text):
    echo = "def show(text, **more):\n for key in more: raise TypeError(f'kwarg {key}: {text}')"
    files = {"app.py": f"import echo\necho.show({text!r}, loudly=1)"}
    [finding] = check(files, python=install({"echo.py": echo})).findings
    assert finding.evidence[1] == "The library says: TypeError: kwarg loudly: x"


def test_a_module_that_writes_as_it_loads_is_loaded_before_the_trial(install, accused):
    library = {
        "lazy/__init__.py": "def start(**given):\n from .core import check\n check(given)",
        "lazy/core.py": "import tempfile\ntempfile.TemporaryFile()\n"
        "def check(options):\n for name in options: raise TypeError(f'bad keyword {name}')",
    }
    files = {"app.py": "import lazy\nlazy.start(gear=1)"}
    assert accused(files, python=install(library)) == ["KWARG gear"]


def test_suggestions_come_from_the_librarys_own_text_and_its_family(install, check):
    library = {
        "kiln/__init__.py": 'def fire(heat=0, rest=0):\n """\n :param heat: in degrees\n """\n'
        "# `bake` was removed; use `fire` instead.",
        "kiln/shelf.py": 'def stack():\n """Formerly `pile`."""\nRENAMED = {"lift": "stack"}',
        "kiln/rack.py": "raise ModuleNotFoundError('it is kiln.shelf now', name=__name__)",
        "kiln_glazes.py": "class Celadon: ...",
    }
    files = {"app.py": "import kiln\nkiln.bake()\nkiln.fire(degrees=900)\nfrom kiln import Celadon"}
    files["app.py"] += "\nfrom kiln.shelf import pile, lift\nimport kiln.rack"
    findings = check(files, python=install(library)).findings
    offered = [list(map(str, each.suggestions)) for each in findings]
    assert offered == [["fire"], ["heat"], ["kiln_glazes.Celadon"], ["stack"], ["stack"], ["shelf"]]


def test_suggestions_come_from_descriptions_short_forms_and_parts(install, check):
    library = """
        class Motor:
            def __init__(self, voltage=0): ...
        class Loom:
            def __init__(self, motor: Motor = None, dims=()): ...
            def tally(self):
                "Gives the number of threads."
            def to_punchcard(self): ...
    """
    text = """
        from looms import Loom
        Loom(voltage=1), Loom(dimensions=())
        Loom().number_of_threads(), Loom().to_text(), Loom().get_weather()
    """
    python = install({"looms.py": textwrap.dedent(library)})
    findings = check({"app.py": textwrap.dedent(text)}, python=python).findings
    offered = [list(map(str, each.suggestions)) for each in findings]
    assert offered == [["motor"], ["dims"], ["tally"], ["to_punchcard"], []]


def test_a_generated_signature_is_read_without_a_trial(accused, monkeypatch):
    monkeypatch.setenv("REFUTE_SANDBOX", "audit-hooks")
    text = "\n".join(["import contourpy._contourpy as c", "c.max_threads()", "c.max_threads(2)"])
    assert accused({"app.py": text}) == ["ARITY max_threads"]


@pytest.mark.parametrize("is_embedded", [True, False])
def test_cythons_signatures_are_read_and_those_written_by_hand_are_not(monkeypatch, is_embedded):
    added = types.SimpleNamespace(__doc__="Box.__reduce_cython__(self)" if is_embedded else None)
    module = types.ModuleType(f"boxes_{is_embedded}")
    module.Box = type("Box", (), {"__module__": module.__name__, "__reduce__": added})
    monkeypatch.setitem(sys.modules, module.__name__, module)
    doc = "Box.grow(self, double[:, ::1] by, *, str unit: str = 'm, cm') -> Box\n\nGrows."
    grow = types.SimpleNamespace(__name__="grow", __doc__=doc, __objclass__=module.Box)
    parameters = [["self", 1, None], ["by", 1, None], ["unit", 3, "..."]]
    expected = (parameters, module.Box) if is_embedded else (None, None)
    assert generated_signatures.read(grow) == expected


class MethodDef(ctypes.Structure):
    _fields_ = (
        ("name", ctypes.c_char_p),
        ("code", ctypes.c_void_p),
        ("flags", ctypes.c_int),
        ("doc", ctypes.c_char_p),
    )


@pytest.mark.parametrize(("text", "names"), [("$self, by", ["self", "by"]), ("by", [])])
def test_a_compiled_methods_signature_counts_only_if_it_has_the_receiver(text, names):
    definition = MethodDef(b"grow", None, 1, f"grow({text})\n--\n\n".encode())
    signature = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.py_object, ctypes.c_void_p)
    method = signature(("PyDescr_NewMethod", ctypes.pythonapi))(list, ctypes.addressof(definition))
    stated = objects.stated_parameters(method)
    del method  # it points into the definition
    assert [each[0] for each in stated or ()] == names


def test_stubs_beside_a_package_and_inside_it_are_read(install, accused):
    hidden = "class Valve:\n def shut(self): ...\ndef fit(size): return eval('Valve()')"
    library = {
        "ducts/__init__.py": hidden,
        "ducts/parts.py": "def bend(angle: int) -> str: return ''",
        "ducts-stubs/__init__.pyi": "class Valve: ...\ndef fit(size) -> Valve: ...",
        "taps/__init__.py": hidden,
        "taps/__init__.pyi": "from .kinds import Made\nclass Valve: ...\ndef fit(n) -> Made: ...",
        "taps/kinds/__init__.pyi": "from taps import Valve\nMade = Valve",
    }
    # `upper` is a name of `str`, so no trial is made for it.
    text = """
        import ducts.parts, taps
        def plumb(size):
            return ducts.fit(size).upper, ducts.parts.bend(size).shut, taps.fit(size).lower
    """
    files = {"app.py": textwrap.dedent(text)}
    assert accused(files, python=install(library)) == ["ATTR upper", "ATTR shut", "ATTR lower"]


def test_the_control_may_be_any_word_of_the_librarys_table(install, accused):
    library = """
_CODES = {"red": 1, "green": 2}
def paint(text: str, colour: str = None, faint: bool = False):
    if colour not in _CODES:
        raise ValueError(f"unknown colour {colour!r}")
"""
    text = "import paints\npaints.paint('a', colour='faint')\npaints.paint('a', colour='green')"
    python = install({"paints.py": library})
    assert accused({"app.py": text}, python=python) == ["VALUE 'faint'"]
