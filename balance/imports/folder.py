"""Read the JSON and YAML files of a folder, at any depth."""

import os
from collections.abc import Iterator
from pathlib import Path

from balance.errors import InputError
from balance.files import read_text
from balance.imports.documents import MOST_DEPTH, LimitError, SourceDocument, parse_json, parse_yaml
from balance.imports.text import quote_text

MOST_FILES = 20_000
MOST_FOLDER_BYTES = 50_000_000
YAML_SUFFIXES = (".yaml", ".yml")
LEVEL_DB_MESSAGE = (
    'this is a LevelDB pack of Foundry 11 or later, which can\'t be read; export its contents as JSON ("Export Data")'
)


def is_level_db(path: Path) -> bool:
    """Whether the path is a LevelDB folder, as newer Foundry packs are, or one of the files in it."""
    part = path.suffix in (".ldb", ".log") or path.name.startswith(("CURRENT", "MANIFEST-"))
    return (path / "CURRENT").is_file() or (part and (path.parent / "CURRENT").is_file())


def read_folder(folder: Path, most_bytes: int) -> list[SourceDocument]:
    """Parse every file. One that can't be read gives a document with a fault, and the others still load."""
    paths = list(_walk_folder(folder))
    if not paths:
        raise InputError("this folder holds no JSON or YAML files")
    if all(path.is_dir() for path in paths):
        raise InputError(f"{quote_text(paths[0].relative_to(folder).as_posix())}: {LEVEL_DB_MESSAGE}")
    if sum(path.stat().st_size for path in paths if path.is_file()) > MOST_FOLDER_BYTES:
        raise InputError(f"the folder's files are larger than the limit of {MOST_FOLDER_BYTES / 1e6:g} MB")
    documents: list[SourceDocument] = []
    for path in paths:
        name = quote_text(path.relative_to(folder).as_posix())
        try:
            if path.is_dir():
                raise InputError(LEVEL_DB_MESSAGE)
            read = parse_yaml if path.suffix.lower() in YAML_SUFFIXES else parse_json
            found = read(read_text(path, most_bytes))
        except LimitError as error:
            raise InputError(f"{name}: {error}") from None
        except InputError as error:
            found = [SourceDocument(name, None, str(error))]
        documents += [each._replace(place=f"{name}, {each.place}" if len(found) > 1 else name) for each in found]
    return documents


def _walk_folder(folder: Path) -> Iterator[Path]:
    """Yield the JSON and YAML files in order of name, and any LevelDB folders. Hidden ones are skipped."""
    seen = 0
    for here, folders, files in os.walk(folder):
        seen += len(folders) + len(files)
        if seen > MOST_FILES:
            raise InputError(f"the folder holds more than the limit of {MOST_FILES:,} files")
        if len(Path(here).relative_to(folder).parts) > MOST_DEPTH:
            raise InputError(f"the folder is deeper than the limit of {MOST_DEPTH} levels")
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name != "__MACOSX")
        if "CURRENT" in files:
            yield Path(here)
        for name in sorted(files):
            if name.lower().endswith((".json", *YAML_SUFFIXES)) and not name.startswith("."):
                yield Path(here, name)
