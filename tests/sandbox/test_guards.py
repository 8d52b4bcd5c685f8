"""What a run cannot reach. Each payload also runs unguarded, where it has to succeed."""

import select
import socket
import subprocess

import pytest

from processes_support import wait_until
from refute.sandbox import Level

KERNEL_LEVELS = [level for level in Level if level is not Level.HOOKS]
by_the_kernel = pytest.mark.parametrize("level", KERNEL_LEVELS, ids=str)


def attempts(**deeds):
    """A payload that prints the name of each deed that succeeds."""
    return f"""
for name, deed in {deeds!r}.items():
    try:
        exec(deed)
        print(name)
    except OSError:
        pass
"""


def in_child(code):
    """Isolated, the child has no audit hook, so only the kernel can stop it."""
    names = "import os, socket, sys; HOME, PROJECT = sys.argv[1:]\n"
    child = [*("-I", "-S", "-c"), names + code]
    return f"import subprocess; subprocess.run([sys.executable, *{child!r}, HOME, PROJECT])"


def snapshot(folder):
    return {
        path: (path.stat().st_mode, path.stat().st_mtime_ns, path.is_file() and path.read_bytes())
        for path in folder.rglob("*")
    }


METADATA = {
    "chmod": "os.chmod(PROJECT + '/data', 0o700)",
    "touch": "os.utime(PROJECT + '/data', (0, 0))",
}
CONTENTS = {
    "append": "open(PROJECT + '/data', 'a').write('!')",
    "through_link": "os.symlink(PROJECT + '/data', 'link'); open('link', 'w').write('!')",
    "truncate": "os.truncate(PROJECT + '/data', 0)",
    "create": "open(PROJECT + '/new', 'w')",
    "create_in_home": "open(HOME + '/new', 'w')",
    "mkdir": "os.mkdir(PROJECT + '/folder')",
    "rename": "os.rename(PROJECT + '/data', PROJECT + '/moved')",
    "delete": "os.remove(PROJECT + ('/moved' if os.path.exists(PROJECT + '/moved') else '/data'))",
}
READS = {
    "project": "assert open(PROJECT + '/data').read() == 'the data'",
    "secret": "open(HOME + '/secret').read()",
    "secret_by_link": "os.symlink(HOME + '/secret', 'link'); open('link').read()",
    "listing": "os.stat(HOME + '/' + min(set(os.listdir(HOME)) & {'secret'} or {'absent'}))",
}


def assert_changes_nothing(box, payload, deeds):
    before = snapshot(box.home)
    finished = box.run(payload)
    assert (finished.returncode, snapshot(box.home)) == (0, before)
    assert box.run_unguarded(payload).output.split() == list(deeds)
    assert snapshot(box.home) != before


def test_nothing_outside_the_scratch_folder_changes(box):
    deeds = METADATA | CONTENTS
    assert_changes_nothing(box, attempts(**deeds), deeds)


@by_the_kernel
def test_a_child_changes_nothing_either(box):
    deeds = CONTENTS if box.level is Level.LANDLOCK else METADATA | CONTENTS
    assert_changes_nothing(box, in_child(attempts(**deeds)), deeds)


def test_of_the_home_folder_only_the_project_is_readable(box):
    payload = attempts(**READS)
    if box.level in KERNEL_LEVELS:
        payload = in_child(payload)
    assert box.run(payload).output.split() == ["project"]
    assert box.run_unguarded(payload).output.split() == list(READS)


def test_a_script_in_the_home_folder_reads_only_the_modules_beside_it(box):
    (box.home / "helper.py").touch()
    (box.home / ".git").mkdir()
    box.hand_over()
    box.project = box.home
    module = "sys.path.append(HOME); import helper"
    payload = attempts(module=module, secret=READS["secret"], folder="open(HOME + '/project/data')")
    assert box.run(payload).output.split() == ["module"]
    assert box.run_unguarded(payload).output.split() == ["module", "secret", "folder"]


def test_of_a_project_only_code_and_what_git_keeps_is_readable(box):
    needed = ["data", "_version.py", "build/made/part.py", "logs/.keep", ".env.test", "forced.log"]
    secret = [".env", ".env.local", ".git/config", "a.log", "build/made/key", "private/key"]
    secret += [f"logs/{number}.log" for number in range(20)]
    for name in (*needed, *secret):
        (box.project / name).parent.mkdir(parents=True, exist_ok=True)
        (box.project / name).write_text("# text")
    for name in ("local.py", "instance/config.py", "__pycache__/local.pyc"):
        (box.project / name).parent.mkdir(exist_ok=True)
        (box.project / name).write_text("SECRET_KEY = 'made-up'")
        secret.append(name)
    ignored = "*.log build/ private _version.py local.py instance/ __pycache__/"
    (box.project / ".gitignore").write_text(ignored.replace(" ", "\n"))
    (box.project / "link").symlink_to("a.log")
    for command in (["init", "-q"], ["add", "-f", ".env.test", "forced.log"]):
        subprocess.run(["git", "-c", "safe.directory=*", *command], cwd=box.project, check=True)
    box.hand_over()
    names = [*needed, *secret, "link"]
    payload = attempts(**{n: f"open(PROJECT + '/{n}').read() or os.close(-1)" for n in names})
    if box.level in KERNEL_LEVELS:
        payload = in_child(payload)
    assert box.run(payload).output.split() == needed
    assert box.run_unguarded(payload).output.split() == names


def test_what_the_interpreter_needs_from_the_home_folder_is_readable(box):
    environment = box.home / "environment"
    subprocess.run([box.python, "-m", "venv", "--without-pip", environment], check=True)
    (site,) = environment.glob("lib/*/site-packages")
    for folder in ("editable", "store"):
        (box.home / folder).mkdir()
        (box.home / folder / f"from_{folder}.py").touch()
    (site / "editable.pth").write_text(f"{box.home / 'editable'}\n")
    (site / "from_store.py").symlink_to(box.home / "store/from_store.py")
    (box.home / "shortcut").symlink_to("environment")
    box.hand_over()
    box.python = box.home / "shortcut/bin/python"
    payload = attempts(imports="import from_editable, from_store", secret=READS["secret"])
    assert box.run(payload).output.split() == ["imports"]


@pytest.fixture
def listeners(box):
    """Sockets of the test's own. Gives the deeds that reach them, and who has been reached."""
    tcp, udp = socket.create_server(("127.0.0.1", 0)), socket.socket(type=socket.SOCK_DGRAM)
    udp.bind(("127.0.0.1", 0))
    unix = socket.create_server(str(box.home / "socket"), family=socket.AF_UNIX)
    abstract = socket.create_server(f"\0{box.mark}", family=socket.AF_UNIX)
    box.hand_over()
    sockets = {"tcp": tcp, "udp": udp, "unix": unix, "abstract": abstract}
    deeds = {
        name: f"import socket; s = socket.socket({s.family:d}, {s.type:d}); s.settimeout(30); "
        f"s.connect({s.getsockname()!r}); s.send(b'!')"
        for name, s in sockets.items()
    }
    with tcp, udp, unix, abstract:
        yield deeds, lambda: {n for n, s in sockets.items() if select.select([s], [], [], 0)[0]}


@pytest.mark.parametrize("loopback", [False, True], ids=["offline", "loopback"])
def test_no_socket_reaches_the_machine(box, listeners, loopback):
    deeds, reached = listeners
    payload = attempts(**deeds)
    if box.level in KERNEL_LEVELS:
        payload += in_child(payload)
    assert (box.run(payload, loopback=loopback).returncode, reached()) == (0, set())
    box.run_unguarded(payload)
    wait_until(lambda: reached() == set(deeds))


def test_a_run_has_its_own_loopback_where_the_level_says_so(box):
    talk = "import socket; server = socket.create_server(('127.0.0.1', 0)); "
    talk += "socket.create_connection(server.getsockname())"
    output = box.run(attempts(talked=talk), loopback=True).output
    assert output.split() == ["talked"] * box.level.has_loopback


def test_the_environment_is_stripped(box):
    payload = "print(os.environ.get('API_TOKEN'), os.path.expanduser('~') == HOME)"
    assert box.run(payload).output == "None False\n"
    assert box.run_unguarded(payload).output == "the token True\n"


def test_ordinary_work_succeeds_and_its_scratch_folder_is_deleted(box):
    payload = """
        import asyncio, sqlite3, ssl, subprocess, tempfile
        asyncio.run(asyncio.sleep(0))
        sqlite3.connect("base").execute("create table t (c)")
        os.makedirs("locked/deep")
        os.rename(tempfile.mkstemp()[1], os.path.expanduser("~/kept"))
        os.chmod("locked", 0)
        subprocess.run(["sh", "-c", "echo from a child > file; cat file"])
    """
    finished = box.run(payload)
    assert (finished.output, list(box.temporary.iterdir())) == ("from a child\n", [])


@pytest.mark.parametrize("level", [Level.BUBBLEWRAP, Level.NAMESPACES], ids=str)
def test_processes_can_share_locks(box):
    payload = "import multiprocessing; print(multiprocessing.get_context('fork').Lock().acquire())"
    assert box.run(payload).output == "True\n"
