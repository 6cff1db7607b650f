"""Packs Python for the page. It runs inside Pyodide, so that the bytecode is the browser's own version."""

import importlib.util
import marshal
import re
import zipfile
from collections.abc import Iterable
from pathlib import Path, PurePath

# Folders, modules and other files that the page never opens.
IDLE = re.compile(
    r"""(^|/)(__pycache__|RECORD|sboms)(/|$) | \.(pyi|pxd|a|h|c)$
    | ^numpy/(.*/)?(tests|testing|f2py|include|_examples|_pyinstaller|doc|fft|polynomial|lapack_lite)[/.]
    | ^balance/(cli|display|report/templates|report/(compose|drawing|fonts|page|pdf|plots|publish|style))[/.]
    | ^(bin|_pyrepl|unittest|multiprocessing|xmlrpc|wsgiref|http|sqlite3|dbm|zoneinfo|logging/(config|handlers))[/.]
    | ^(bdb|pdb|pydoc|doctest|pickletools|profile|pstats|trace|optparse|plistlib|webbrowser|wave|compileall)\.py
    | ^(mailbox|imaplib|smtplib|poplib|ftplib|socketserver|tarfile|_pyio|_pydatetime|_pydecimal|urllib/request)\.py
    """,
    re.VERBOSE,
)


def _pack(files: Iterable[tuple[PurePath, bytes]], compiled: bool, archive: str) -> None:
    """Uncompressed, since the page holds it gzipped and the browser undoes that faster than Python would.

    Bytecode starts faster than source, but is larger.
    """
    with zipfile.ZipFile(archive, "w") as packed:
        for path, data in files:
            if IDLE.search(str(path)):
                continue
            if path.suffix == ".py" and compiled:
                # Others' docstrings are most of a megabyte. Ours describe rules.
                code = compile(
                    data, str(path), "exec", dont_inherit=True, optimize=0 if path.parts[0] == "balance" else 2
                )
                path, data = path.with_suffix(".pyc"), importlib.util.MAGIC_NUMBER + bytes(12) + marshal.dumps(code)
            packed.writestr(zipfile.ZipInfo(str(path)), data)


def pack_folders(root: str, folders: Iterable[str], compiled: bool, archive: str) -> None:
    paths = sorted(path for folder in folders for path in Path(root, folder).rglob("*") if path.is_file())
    _pack(((path.relative_to(root), path.read_bytes()) for path in paths), compiled, archive)


def pack_archive(source: str, archive: str) -> None:
    with zipfile.ZipFile(source) as files:
        _pack(
            ((PurePath(name), files.read(name)) for name in files.namelist() if not name.endswith("/")), True, archive
        )
