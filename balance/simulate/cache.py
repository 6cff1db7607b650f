"""Finished work on disk, so that a second run need not do it again. Losing any of it costs only time."""

import hashlib
import json
import os
import uuid
import zlib
from contextlib import suppress
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from balance.errors import InputError, quote_value
from balance.paths import expand_path

FOLDER_VARIABLE = "BALANCE_CACHE_DIR"
MOST_BYTES = 500_000_000
_ENDING, _LEAST_ON_DISK = ".balance-cache", 4096


@cache
def digest_source() -> str:
    """Of all that decides a result apart from the study. The built-in studies are only studies."""
    root, digest = Path(__file__).parents[1], hashlib.sha256(np.__version__.encode())
    for path in sorted(root.rglob("*.*")):
        if not {"__pycache__", "builtin"} & set(path.relative_to(root).parts) and path.is_file():
            digest.update(path.relative_to(root).as_posix().encode() + b"\0" + path.read_bytes())
    return digest.hexdigest()


class Cache:
    """A folder with a file of compressed JSON for each entry.

    A file appears whole or not at all, so commands can share the folder. Those used longest ago go first.
    """

    def __init__(self, folder: str | PathLike[str] | None = None, most_bytes: int = MOST_BYTES) -> None:
        import platformdirs  # which the workbench, with no cache, does without

        self.folder = expand_path(folder or os.environ.get(FOLDER_VARIABLE) or platformdirs.user_cache_dir("balance"))
        self.most_bytes, self.source = most_bytes, digest_source()
        self._room = 0  # bytes that may be written before the folder is measured again

    def _locate(self, key: object) -> Path:
        return self.folder / (hashlib.sha256(json.dumps([self.source, key]).encode()).hexdigest() + _ENDING)

    def read(self, key: object) -> Any:
        """What was written under a key, or None. Both are plain data."""
        path = self._locate(key)
        try:
            name, value = json.loads(zlib.decompress(path.read_bytes()))  # zlib has a checksum of its own
        except (OSError, zlib.error, ValueError, TypeError):
            return None
        with suppress(OSError):
            os.utime(path)
        return value if name == path.name else None

    def write(self, key: object, value: object) -> None:
        path = self._locate(key)
        content = zlib.compress(json.dumps([path.name, value], separators=(",", ":")).encode(), 1)
        draft = path.with_name(uuid.uuid4().hex + _ENDING)
        with suppress(OSError):
            self.folder.mkdir(parents=True, exist_ok=True)
            try:
                draft.write_bytes(content)
                draft.replace(path)
            finally:
                draft.unlink(missing_ok=True)
            self._room -= max(len(content), _LEAST_ON_DISK)
            if self._room < 0:
                self._trim()

    def _trim(self) -> None:
        """To nine tenths of the limit. Only our own files are touched."""
        files = []
        for entry in os.scandir(self.folder):
            with suppress(OSError):  # another command has removed it
                if entry.name.endswith(_ENDING):
                    files.append((entry.stat().st_mtime_ns, max(entry.stat().st_size, _LEAST_ON_DISK), entry.path))
        self._room = self.most_bytes // 10
        left = self.most_bytes - self._room
        for _, size, path in sorted(files, reverse=True):
            if (left := left - size) < 0:
                Path(path).unlink(missing_ok=True)


def open_cache(wanted: object) -> Cache | None:
    """`wanted` is true for the user's own folder, or names another."""
    if wanted is None or isinstance(wanted, bool):
        return Cache() if wanted else None
    if not isinstance(wanted, str | PathLike):
        raise InputError(f"cache = {quote_value(wanted)}: expected True, False or a folder")
    return Cache(wanted)
