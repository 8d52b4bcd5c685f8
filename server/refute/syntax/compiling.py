"""The errors in a text that parses: those that only `compile` finds, or only an older Python."""

import sys
import warnings

from refute.environment.oracle import Oracle
from refute.syntax.tables import without_tables
from refute.syntax.text import Source, Unreadable, syntax_error


def compiles(text: str) -> bool:
    """For refute's own Python. This is much quicker than making a tree and compiling that."""
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(without_tables(text), "", "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True


def compile_error(source: Source, oracle: Oracle) -> Unreadable | None:
    """As the project's interpreter sees it. Compiling runs nothing."""
    interpreter, own = oracle.installed.interpreter, sys.version_info[:2]
    if interpreter.problem:
        return None
    version = interpreter.version[:2]
    if version >= own:
        try:
            with warnings.catch_warnings(action="ignore"):
                compile(source.tree, "", "exec", dont_inherit=True)
        except SyntaxError as error:
            if version == own:
                return syntax_error(error.msg, error.lineno, error.offset)
        except (TypeError, ValueError):
            pass  # the tree has nodes of a newer Python
        except (RecursionError, MemoryError):
            return None
        else:
            return None
    answer = oracle.ask_once("syntax.compiled", source.text)
    return syntax_error(*answer["error"]) if "error" in answer else None
