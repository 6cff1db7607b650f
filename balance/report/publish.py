"""Writing reports into a folder. Everything is drawn before anything is written, so an earlier report survives."""

import errno
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from typst import TypstError

from balance import __version__
from balance.analysis import tables
from balance.analysis.comparison import Comparison
from balance.analysis.csv_file import as_csv
from balance.english import join_words
from balance.errors import InputError, find_name, quote_value
from balance.paths import expand_path
from balance.report.compose import Composer
from balance.report.ledger import INDEX, LABELS, WORKBENCH, Ledger, Report, add_seal, compute_digest
from balance.report.markdown import as_markdown
from balance.report.page import as_html, render_index
from balance.report.pdf import as_pdf
from balance.study.cell import Cell
from balance.study.load import BUILT_IN
from balance.study.study import Study
from balance.wording.tables import make_result_rows

FORMATS = ("html", "pdf", "csv", "md")
_CSVS: dict[str, tuple[Callable[[Comparison, Cell], Iterable[tables.Row]], Sequence[str]]] = {
    ".csv": (make_result_rows, tables.RESULT_COLUMNS),
    ".curves.csv": (tables.make_curve_rows, ("metric", "round", *tables.FIGURES, "diff", "diff_low", "diff_high")),
    ".medians.csv": (tables.make_median_rows, ("metric", *tables.FIGURES)),
}


class Folder:
    def __init__(self, path: str | os.PathLike[str], formats: Sequence[str] | str) -> None:
        self.path = expand_path(path)
        asked = formats.split(",") if isinstance(formats, str) else formats
        self.formats = [find_name(each, FORMATS, "format") for each in asked or [""]]
        existing = next(each for each in (self.path, *self.path.absolute().parents) if os.path.lexists(each))
        if not existing.is_dir() or not os.access(existing, os.W_OK):
            raise InputError(f"{self.path}: can't write here, as {existing} is not a folder that you may write in")

    def _list_endings(self, study: Study) -> list[str]:
        rounds = any(cell.encounter.rounds > 1 for part in study.parts for cell in part.cells)
        asked = [end for end in LABELS if end.rpartition(".")[2] in self.formats]
        return [end for end in asked if rounds or end not in (".curves.csv", ".medians.csv")]

    def check_names(self, studies: Sequence[Study]) -> None:
        """Refuse to replace anything but an earlier report."""
        ledger, taken = Ledger(self.path), {INDEX: "the index page"}
        sheets = {study.sheet_path.resolve() for study in studies if study.sheet_path}
        if objection := ledger.find_objection(INDEX):
            raise _make_refusal(self.path / INDEX, objection)
        for study in studies:
            names = [study.name + end for end in self._list_endings(study)]
            for name in {f"{study.name}.html".casefold(), *map(str.casefold, names)}:
                if name in taken:
                    raise InputError(
                        f"the report {quote_value(study.name)} would overwrite {taken[name]}; rename its file"
                    )
                taken[name] = "another of that name"
            for name in names:
                target = expand_path(self.path / name)
                if target.resolve() in sheets:
                    raise _make_refusal(target, "the study's weapon sheet")
                if objection := ledger.find_objection(name):
                    raise _make_refusal(
                        target, "the workbench" if name == WORKBENCH and ledger.has_workbench else objection
                    )

    def publish(self, studies: Sequence[tuple[Study, Sequence[Comparison]]]) -> list[Path]:
        """A PDF that can't be made is an error, but only once all else is written."""
        self.check_names([study for study, _ in studies])
        ledger = Ledger(self.path)
        ledger.take_stock()
        drafts = [_Draft(study, parts, self._list_endings(study), ledger) for study, parts in studies]
        self.check_names([study for study, _ in studies])  # drawing takes a while
        files = {draft.name + end: content for draft in drafts for end, content in draft.files.items()}
        ledger = Ledger(self.path)
        ledger.take_stock()
        ledger.reports |= {draft.name: draft.report for draft in drafts if draft.files}
        ledger.written |= {name: compute_digest(content) for name, content in files.items()}
        files[INDEX] = _render_index(ledger)
        try:
            self._write(files)
        except (PermissionError, IsADirectoryError, NotADirectoryError, FileExistsError) as error:
            raise InputError(
                f"can't write {error.filename or self.path}: {error.strerror}; is it open in another program?"
            ) from None
        if failures := [draft.failure for draft in drafts if draft.failure]:
            raise OSError(errno.EIO, f"{'; '.join(failures)}. The other files were written to {self.path}")
        return [self.path / name for name in files]

    def _write(self, files: Mapping[str, bytes]) -> None:
        """All of them or, if one can't be replaced, none."""
        self.path.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".draft-", dir=self.path) as folder, ExitStack() as undo:
            drafts = {name: Path(folder, str(place)) for place, name in enumerate(files)}
            for name, draft in drafts.items():
                with _name_file_in_errors(self.path / name):
                    draft.write_bytes(files[name])
            for name, draft in drafts.items():
                with _name_file_in_errors(target := self.path / name):
                    if target.exists():
                        undo.callback(target.replace(draft.with_suffix(".old")).replace, target)
                    undo.callback(draft.replace(target).unlink)
            undo.pop_all()


@contextmanager
def _name_file_in_errors(path: Path) -> Iterator[None]:
    """A full disk names no file, and other errors would name a draft that the user never sees."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None


def _make_refusal(path: Path, what: str) -> InputError:
    return InputError(f"{path}: the report would overwrite {what}; move it, or choose another folder")


class _Draft:
    """One study's files, by the ends of their names, and its entry in the index."""

    def __init__(self, study: Study, parts: Sequence[Comparison], endings: Sequence[str], ledger: Ledger) -> None:
        self.name, self.failure = study.name, ""
        files = {end: _render_csv(study, parts, end) for end in _CSVS if end in (".csv", *endings)}
        # The figures count as well as the text, since a weapon sheet or a Python rule may be what changed.
        fingerprint = compute_digest(f"{__version__}{study.flags}{study.text}".encode() + files[".csv"])
        self.report = Report(
            study.title, study.about, _describe_run(study), fingerprint, ledger.find_twins(study.name, fingerprint)
        )
        if {".html", ".pdf", ".md"} & set(endings):
            document = Composer(study, parts).make_document()
            self.report.summary = document.summary
            files[".md"] = as_markdown(document, self.report.run).encode()
        elif self.report.files:
            self.report.summary = ledger.reports[study.name].summary
        if ".pdf" in endings:
            try:
                files[".pdf"] = as_pdf(document)
            except TypstError as error:
                self.failure = f"{study.name}.pdf could not be made: {error}"
        self.report.files |= {end: compute_digest(files[end]) for end in endings if end in files}
        if ".html" in endings:
            self.report.files.pop(".html", None)  # the page lists the others
            links = {**_list_links(study.name, self.report), "All reports": INDEX}
            files[".html"] = add_seal(as_html(document, links, self.report.record()))
            self.report.files[".html"] = compute_digest(files[".html"])
        self.files = {end: files[end] for end in endings if end in files}


def _render_csv(study: Study, parts: Sequence[Comparison], ending: str) -> bytes:
    text = as_csv(*tables.make_tidy(parts, study.in_parts, *_CSVS[ending]))
    return text.encode("ascii" if text.isascii() else "utf-8-sig")  # without the mark, Excel misreads all but ASCII


def _describe_run(study: Study) -> str:
    variants = dict.fromkeys(variant for part in study.parts for variant in part.sweep.variants)
    swept = dict.fromkeys(key for part in study.parts for key in part.sweep.values)
    efforts = dict.fromkeys(
        f"precision {effort.precision:g}" if effort.precision else f"{effort.trials:,} trials"
        for effort in (part.effort for part in study.parts)
    )
    by = f", by {join_words(swept)}" if swept else ""
    effort = join_words(efforts, "or").capitalize()
    return f"{join_words(variants)}{by}. {effort}, seed {study.seed}, version {__version__}."


def _list_links(name: str, report: Report) -> dict[str, str]:
    return {label: name + end for end, label in LABELS.items() if end in report.files}


def _render_index(ledger: Ledger) -> bytes:
    ledger.reports = dict(sorted(ledger.reports.items(), key=lambda each: _rank_in_index(each[0])))
    listed = [
        {"name": name, "report": report, "links": _list_links(name, report)} for name, report in ledger.reports.items()
    ]
    return add_seal(render_index(listed, WORKBENCH if ledger.has_workbench else "", ledger.record()))


def _rank_in_index(name: str) -> tuple[int, str]:
    """The built-in studies lead, the review first."""
    return BUILT_IN.index(name) if name in BUILT_IN else len(BUILT_IN), name.casefold()
