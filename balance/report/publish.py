"""Writing reports into a folder. Everything is drawn before anything is written, so an earlier report survives."""

import html
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from balance.analysis import tables
from balance.analysis.comparison import Comparison
from balance.analysis.csv_file import as_csv
from balance.errors import InputError, named, quoted, within
from balance.report.compose import Composer
from balance.report.render import as_html, as_pdf, index_html
from balance.study.load import BUILT_IN
from balance.study.study import Study

FORMATS = ("html", "pdf", "csv")
_HEAD = re.compile(r'<title>(.*?)</title>\s*<meta name="balance-summary" content="(.*?)">', re.DOTALL)


class Folder:
    def __init__(self, path: str | os.PathLike[str], formats: Sequence[str] | str) -> None:
        self.path = Path(path).expanduser()
        asked = formats.split(",") if isinstance(formats, str) else formats
        self.formats = [named(each, FORMATS, "format") for each in asked or [""]]
        existing = next(each for each in (self.path, *self.path.absolute().parents) if os.path.lexists(each))
        if not existing.is_dir() or not os.access(existing, os.W_OK):
            raise InputError(f"{self.path}: can't write here, as {existing} is not a folder that you may write in")

    def check_names(self, studies: Sequence[Study]) -> None:
        taken = {"index": "the index page"}
        sheets = {study.sheet_path.resolve() for study in studies if study.sheet_path}
        for study in studies:
            if study.name.casefold() in taken:
                raise InputError(
                    f"the report {quoted(study.name)} would overwrite {taken[study.name.casefold()]}; rename its file"
                )
            taken[study.name.casefold()] = "another of that name"
            for target in (self.path / f"{study.name}.{form}" for form in self.formats):
                if target.resolve() in sheets or target.is_dir():
                    raise InputError(
                        f"{target}: the report would overwrite this weapon sheet or folder; choose another folder"
                    )

    def publish(self, studies: Sequence[tuple[Study, Sequence[Comparison]]]) -> list[Path]:
        self.check_names([study for study, _ in studies])
        files = {name: content for study, parts in studies for name, content in self._rendered(study, parts)}
        with within(self.path):
            try:
                files["index.html"] = index_html(self._listing(studies, files)).encode()
                self._write(files)
            except OSError as error:
                raise InputError(
                    f"can't write {error.filename or 'the report'}: {error.strerror}; is it open in another program?"
                ) from None
        return [self.path / name for name in files]

    def _rendered(self, study: Study, parts: Sequence[Comparison]) -> Iterator[tuple[str, bytes]]:
        if {"html", "pdf"} & set(self.formats):
            document = Composer(study, parts).document()
            if "html" in self.formats:
                yield f"{study.name}.html", as_html(document).encode()
            if "pdf" in self.formats:
                yield f"{study.name}.pdf", as_pdf(document)
        if "csv" in self.formats:
            text = as_csv(*tables.tidy(parts, study.in_parts, tables.result_rows, tables.RESULT_COLUMNS))
            # Without the mark, Excel misreads anything but ASCII.
            yield f"{study.name}.csv", text.encode("ascii" if text.isascii() else "utf-8-sig")

    def _listing(self, studies: Sequence[tuple[Study, object]], files: Mapping[str, bytes]) -> list[dict[str, object]]:
        """The new reports and those already in the folder, with the review first."""
        pages = {path.name: path.read_bytes() for path in sorted(self.path.glob("*.html")) if path.is_file()} | dict(
            files
        )
        heads = {study.name: (study.title, "") for study, _ in studies}
        for name, page in pages.items():
            if name.endswith(".html") and (head := _HEAD.search(page[:50_000].decode(errors="replace"))):
                heads[name.removesuffix(".html")] = (html.unescape(head[1]), html.unescape(head[2]))
        return [
            {
                "title": heads[name][0],
                "summary": heads[name][1],
                "files": {
                    form: file for form in FORMATS if (file := f"{name}.{form}") in files or (self.path / file).exists()
                },
            }
            for name in sorted(heads, key=lambda name: name != BUILT_IN[0])
        ]

    def _write(self, files: Mapping[str, bytes]) -> None:
        self.path.mkdir(parents=True, exist_ok=True)
        drafts = {self.path / f".draft-{os.getpid()}-{place}": name for place, name in enumerate(files)}
        try:
            for draft, name in drafts.items():
                draft.write_bytes(files[name])
            for draft, name in drafts.items():
                draft.replace(self.path / name)
        finally:
            for draft in drafts:
                draft.unlink(missing_ok=True)
