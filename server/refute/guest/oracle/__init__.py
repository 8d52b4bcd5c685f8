"""The oracle: imports dependencies, and says what they hold as plain data."""

from __future__ import annotations

import gc
import importlib
import warnings

from . import importing, objects, tables

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..channel import Channel


def serve(channel: Channel) -> None:
    # What an import makes lives to the end, so looking for garbage often only slows it.
    gc.set_threshold(200_000)
    importing.keep_out(channel.receive())
    channel.send("ready")
    while (question := channel.receive()) is not None:
        # A library may have turned warnings into errors.
        warnings.simplefilter("ignore")
        try:
            found = answer(*question)
        except BaseException as error:
            found = {"failure": objects.described(error)}
        channel.send({"loaded": importing.loaded(), **found})


def answer(topic: str, *arguments: Any) -> Any:
    if topic == "module":
        return tables.module_table(*arguments)
    if topic == "attribute":
        return tables.served_attribute(*arguments)
    if topic == "class":
        return tables.class_tables(*arguments)
    module, _, function = topic.rpartition(".")
    return getattr(importlib.import_module(f"{__name__}.{module}"), function)(*arguments)
