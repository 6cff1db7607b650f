"""Packs a task for another process, with the user's code and globals as the caller holds them now.

Plain pickling sends only names. A worker would look them up in the module that it imported before the user edited and
reloaded it, or changed a global.
"""

import functools
import io
import sys
from contextlib import ExitStack
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import cloudpickle

from balance.keys import Keys

_CACHED_FUNCTION = type(functools.cache(int))


def _find_users_module(thing: object) -> ModuleType | None:
    """The module that some code comes from, unless it is a library's, which every worker has the same."""
    name = thing.__name__ if isinstance(thing, ModuleType) else thing.__module__ or ""
    module = sys.modules.get(name)
    file = Path(getattr(module, "__file__", None) or "")
    if file.suffix != ".py" or name.partition(".")[0] in ("balance", *sys.stdlib_module_names):
        return None
    is_rule = isinstance(thing, type) and issubclass(thing, Keys)
    return module if is_rule or not {"site-packages", "dist-packages"} & set(file.parts) else None


class _TaskPickler(cloudpickle.Pickler):  # type: ignore[misc]
    undo: ExitStack

    def reducer_override(self, thing: object) -> Any:
        if isinstance(thing, type | FunctionType | ModuleType | _CACHED_FUNCTION) and (
            module := _find_users_module(thing)
        ):
            if module.__name__ not in cloudpickle.list_registry_pickle_by_value():
                cloudpickle.register_pickle_by_value(module)
                self.undo.callback(cloudpickle.unregister_pickle_by_value, module)
            if isinstance(thing, _CACHED_FUNCTION):
                return functools.cache, (thing.__wrapped__,)
        return super().reducer_override(thing)


def pickle_task(task: object) -> bytes:
    packer = _TaskPickler(pickled := io.BytesIO())
    with ExitStack() as packer.undo:
        packer.dump(task)
    return pickled.getvalue()
