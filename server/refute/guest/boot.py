"""Starts a guest: `python -S boot.py NAME` runs `serve(channel)` of the module NAME beside it."""

import importlib
import os
import site
import sys
from types import ModuleType

PACKAGE = "_refute_guest"


def main() -> None:
    # The script's folder, whose modules would pass for the user's.
    del sys.path[0]
    package = sys.modules[PACKAGE] = ModuleType(PACKAGE)
    package.__path__ = [os.path.dirname(os.path.abspath(__file__))]
    name = sys.argv.pop()
    channel = _load("channel").Channel()
    terms = _load("terms").TERMS
    if terms["bytecode"]:
        _load("bytecode").keep_in(terms["bytecode"], tuple(terms["installed"]))
    if terms["enforce"]:
        _load("guard").install()
    if not terms["packages"]:
        site.ENABLE_USER_SITE = False
        site.addsitepackages = lambda known, *_: known
    site.main()
    # Neither a thread that was left running nor an exit handler may keep the guest alive.
    leave, report, status = os._exit, sys.__excepthook__, 1
    try:
        _load(name).serve(channel)
        status = 0
    except SystemExit as request:
        status = request.code if isinstance(request.code, int) else int(request.code is not None)
    except BaseException as error:
        report(type(error), error, error.__traceback__)
    finally:
        leave(status)


def _load(name: str) -> ModuleType:
    return importlib.import_module(f"{PACKAGE}.{name}")


if __name__ == "__main__":
    main()
