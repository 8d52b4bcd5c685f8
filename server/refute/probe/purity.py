"""Whether code looks as if its result depended on its arguments alone.

A failure of other code may be due to its surroundings, so it needs more evidence.
"""

import ast
from collections.abc import Callable, Iterable

IO, CHANCE, CLOCK = "does I/O", "depends on chance", "depends on the clock"
RUNS_CODE = "runs code"


def _all(reason: str, names: str) -> dict[str, str]:
    return dict.fromkeys(names.split(), reason)


# The longest prefix of a dotted name decides; an empty reason exempts it.
NAMES = {
    **_all(
        IO,
        """os sys subprocess socket ssl select shutil tempfile glob fileinput sqlite3 dbm shelve
        signal ctypes mmap multiprocessing threading concurrent asyncio webbrowser getpass
        smtplib ftplib imaplib http.client http.server urllib.request importlib tkinter
        requests httpx aiohttp urllib3 boto3 redis psycopg psycopg2 pymongo""",
    ),
    **_all(CHANCE, "random secrets uuid.uuid1 uuid.uuid4 numpy.random"),
    **_all(CLOCK, "time datetime.date.today"),
    **_all(CLOCK, "datetime.datetime.now datetime.datetime.utcnow datetime.datetime.today"),
    **_all(
        "",
        """os.sep os.fspath os.PathLike os.path.join os.path.split os.path.splitext os.path.sep
        os.path.basename os.path.dirname os.path.normpath os.path.commonprefix os.path.isabs
        sys.maxsize sys.float_info sys.intern sys.version_info sys.platform sys.byteorder
        asyncio.gather asyncio.sleep asyncio.create_task asyncio.TaskGroup""",
    ),
    **_all(IO, "builtins.open builtins.input builtins.breakpoint builtins.exit builtins.quit"),
    **_all(RUNS_CODE, "builtins.eval builtins.exec"),
}
METHODS = _all(
    IO,
    """read_text read_bytes write_text write_bytes mkdir rmdir unlink touch iterdir rglob chmod
    is_file is_dir to_csv read_csv savefig urlopen sendall""",
)


def impurity(nodes: Iterable[ast.AST], dotted: Callable[[ast.AST], str]) -> str:
    """The first sign of impurity, as a reason; empty if there is none."""
    owners: set[ast.AST] = set()
    for node in nodes:
        if isinstance(node, ast.Global):
            return f"keeps state in `{node.names[0]}`"
        name, method = "" if node in owners else dotted(node), ""
        if isinstance(node, ast.Attribute):
            owners.add(node.value)
            method = node.attr
        while name and name not in NAMES:
            name = name.rpartition(".")[0]
        if reason := NAMES.get(name, METHODS.get(method)):
            return f"{reason} (`{ast.unparse(node)}`)"
    return ""
