"""What the page can ask of Python. Each method of `Bench` is one of its calls, with JSON both ways."""

import base64
import dataclasses
import json
import re
import shutil
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from balance.errors import InputError, quoted, within
from balance.files import as_text
from balance.study.load import from_text
from balance.study.study import Part
from balance.study.toml_text import MOST_BYTES, parsed, tidied
from balance.workbench import importing, mistakes, starters
from balance.workbench.cards import Edit
from balance.workbench.draft import Draft
from balance.workbench.edits import edited
from balance.workbench.figures import Data
from balance.workbench.form import form_of
from balance.workbench.incremental import SLICE_SECONDS, Roller
from balance.workbench.outline import Address
from balance.workbench.run import Run, refuse_endless
from balance.workbench.table import Table, value_at

MOST_FILES = 20


class Bench:
    def __init__(self, folder: Path) -> None:
        """`folder` is emptied, to hold the files that come with a study."""
        self.folder = folder
        self.progress: Callable[[float], object] = lambda share: None
        self._files: Mapping[str, str] | None = None
        self._roller = Roller(lambda share: self.progress(self.run.searched(share)))
        self._run: Run | None = None
        self._part = 0
        self._last_good: Part | None = None
        self._updates: Iterator[Data | None] = iter(())

    def starters(self) -> list[Data]:
        return starters.starters()

    def edit(self, text: str, edits: list[Edit]) -> str:
        return edited(tidied(text), edits)

    def decode(self, data: str) -> str:
        return tidied(as_text(_bytes(data)))

    def open(self, work: Data, view: Data, touched: Address, found: Data) -> Data:
        """Begin on a study, in place of the last. There is a form whenever the text is TOML."""
        text, study, error = tidied(work["text"]), None, None
        self._run, self._updates = None, iter(())
        try:
            self._keep(work["files"])
            study = from_text(text, name=work["name"], folder=self.folder)
            refuse_endless(study)
        except InputError as refusal:
            study, error = None, refusal
            error.args = (str(error).replace(f"{self.folder}/", ""),)
        self._part, form, mistake = view["part"], None, None
        if study:
            self._last_good = study.parts[self._part if self._part < len(study.parts) else 0]
            self._run = Run(study, self._roller, self._last_good, view["where"], view["metric"])
            self._run.recall(found)
            self._updates = self._run.updates()
        with suppress(InputError, RecursionError):
            form = form_of(Table(parsed(text)), self._part, self._last_good) if len(text) <= MOST_BYTES else None
        if error:
            mistake = mistakes.placed(error, form, tuple(touched), text) if form else mistakes.in_syntax(error, text)
        return {"form": form, "mistake": mistake, "searches": self._run.searches if self._run else 0}

    def _draft(self, text: str) -> Draft:
        return Draft(Table(parsed(text)), self._part, self._last_good)

    def weapons(self, text: str, name: str, data: str) -> Data:
        with self._dropped(name, data) as path:
            return importing.weapons(self._draft(tidied(text)), path)

    def characters(self, text: str, side: list[Any], name: str, data: str) -> Data:
        """Pasted text has no `name`."""
        draft = self._draft(tidied(text))
        table = Table(value_at(draft.study.typed, tuple(side)), tuple(side))
        if not name:
            return importing.characters(draft, table, _bytes(data).decode())
        with self._dropped(name, data) as path:
            return importing.characters(draft, table, path)

    @contextmanager
    def _dropped(self, name: str, data: str) -> Iterator[Path]:
        with TemporaryDirectory() as folder:
            try:
                yield _saved(Path(folder), name, data)
            except InputError as error:
                raise InputError(str(error).replace(f"{folder}/", "")) from None

    def _keep(self, files: Mapping[str, str]) -> None:
        if files == self._files:
            return
        self._files = None
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir(parents=True)
        if len(files) > MOST_FILES:
            raise InputError(f"{len(files):,} files come with the study, past the page's limit of {MOST_FILES}")
        for name, data in files.items():
            _saved(self.folder, name, data)
        self._files = files

    @property
    def run(self) -> Run:
        if not self._run:
            raise InputError("the study must be mended first")
        return self._run

    def advance(self) -> Data:
        """Roll for a moment, or until there is something new to show."""
        until = time.perf_counter() + SLICE_SECONDS / 2
        figures, done = None, True
        for figures in self._updates:
            if figures or time.perf_counter() > until:
                done = False
                break
        return {"figures": figures, "progress": self.run.progress(), "found": self.run.found(), "done": done}

    def story(self, variant: str, trial: str) -> str:
        return self.run.story(variant, trial)

    def csv(self) -> str:
        return self.run.csv()


def _bytes(data: str) -> bytes:
    try:
        return base64.b64decode(data, validate=True)
    except ValueError:
        raise InputError("the file was damaged on its way") from None


def _saved(folder: Path, name: str, data: str) -> Path:
    with within(quoted(name)):
        if not re.fullmatch(r"(?!\.+$)[^/\\\x00-\x1f\ud800-\udfff]{1,80}", name):
            raise InputError("a file needs a plain name of up to 80 characters, with no folder")
        (folder / name).write_bytes(_bytes(data))
    return folder / name


def _plain(value: Any) -> Any:
    assert dataclasses.is_dataclass(value), f"{type(value)} can't go to the page"
    return vars(value)


def answerer(folder: str) -> Callable[[str, str, Callable[[float], object]], str]:
    bench = Bench(Path(folder))

    def answer(method: str, argument: str, progress: Callable[[float], object]) -> str:
        bench.progress = progress
        try:
            return json.dumps(
                {"answer": getattr(bench, method)(**json.loads(argument))}, default=_plain, allow_nan=False
            )
        except InputError as error:
            return json.dumps({"refusal": str(error)})
        except Exception as error:  # the page says so, and the work goes on
            return json.dumps({"fault": f"{type(error).__name__}: {error}"})

    return answer
