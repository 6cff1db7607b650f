"""Studies from files, from the built-in ones, and from Python keywords."""

import os
import re
import tomllib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Any

import tomli_w

from balance.errors import InputError, quoted, suggestion, within
from balance.files import read_text
from balance.keys import keys_of
from balance.kinds import slug
from balance.paths import users_path
from balance.study.keypaths import is_list, listed
from balance.study.rulebook import find_rule
from balance.study.study import Study

MOST_BYTES = 1_000_000
BUILT_IN_FOLDER = Path(__file__).parent / "builtin"
BUILT_IN = (
    "balance-review",
    "firearms-variants",
    "spray-sweep-saturation",
    "ammunition",
    "hero-and-squad",
    "armoury",
    "pour-it-on",
)
_TOP_LEVEL = ("title", "baseline", "weapons", "metric", "focus")
_LATER_TOP_LEVEL = ("include", "characters")  # a user's rule may have had such a key first, and then it wins


def locate(study: str | PathLike[str]) -> Path:
    if not isinstance(study, str | PathLike):
        raise InputError(f"expected a study's path or a built-in study's name, not {quoted(study)}")
    path = users_path(study)
    if slug(study) in BUILT_IN and not path.is_file():
        return BUILT_IN_FOLDER / f"{slug(study)}.toml"
    if not path.suffix and not path.exists():
        raise InputError(f"{study}: there is no such file or built-in study. {suggestion(str(study), BUILT_IN)}")
    return path


def load(study: str | PathLike[str], **overrides: Any) -> Study:
    path = locate(study)
    with within(study):
        loaded = from_text(read_text(path, MOST_BYTES), name=path.stem, folder=path.parent, **overrides)
    loaded.source = str(study)
    return loaded


def from_text(text: str, *, name: str = "study", folder: Path = Path(), **overrides: Any) -> Study:
    """The study that a file with this text would hold. The files that it names are looked for in `folder`."""
    if len(text) > MOST_BYTES:
        raise InputError(f"the study is larger than the limit of {MOST_BYTES / 1e6:g} MB")
    text = "\n".join(re.split(r"\r\n?|\n", text.removeprefix("\ufeff")))
    return Study(_parsed(text), _given(overrides), name=name, text=text, folder=folder)


def _given(overrides: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in overrides.items() if value is not None}


def _parsed(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise InputError("brackets are nested too deeply") from None
    except ValueError as error:
        place = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1] if place else text.rstrip().rpartition("\n")[2]
        raise InputError(
            f"not valid TOML: {error}. The line reads: {line.strip()[:120]}\n{_advice(line, str(error))}"
        ) from None


def _advice(line: str, error: str) -> str:
    if re.search("[“”‘’„«»]", line):
        return 'Use straight quotes ("), not curly ones.'
    if re.search("[\u00a0\u2000-\u200b\u202f]", line):
        return "The line holds a non-breaking or invisible space; type it again."
    if "\\" in line:
        return "Write paths with / in place of \\."
    if "twice" in error or "overwrite" in error:
        return "A key can be given once in a table, and each variant starts with [[variant]] in double brackets."
    return 'Text and die codes go in quotes, as in skill = "4D+2"; numbers look like 0.5 and 1_000_000.'


def from_keywords(rules: Sequence[Any], keywords: Mapping[str, Any], **overrides: Any) -> Study:
    """The study that `compare` describes. Each rule is a name, a class, or a table of a variant's keys."""
    variants = [each if isinstance(each, Mapping) else {"rule": each} for rule in rules for each in listed(rule)]
    if not variants:
        raise InputError('name at least one rule, such as "single"')
    variants, keys = _settled(variants), _settled(keywords)
    if "rule" in map(slug, keys) and all("rule" in map(slug, variant) for variant in variants):
        raise InputError(
            "rule: every variant names its own rule, so this would go unused; list it with the other rules"
        )
    if focus := {name.removeprefix("focus."): keys.pop(name) for name in list(keys) if name.startswith("focus.")}:
        if keys.get("focus") is not None:
            raise InputError("focus is given both as a table and key by key; keep one")
        keys["focus"] = focus
    top = {*_TOP_LEVEL, *(set(_LATER_TOP_LEVEL) - _rules_keys([keys, *variants]))}
    table = {name: value for name, value in keys.items() if name in top and value is not None}
    table["scenario"] = {name: value for name, value in keys.items() if name not in top}
    table["variant"] = variants
    study = Study(table, _given(overrides), name="comparison", text="", folder=Path())
    if "title" not in table:
        names = study.parts[0].sweep.variants
        study.title = f"How do {', '.join(names[:-1])} and {names[-1]} compare?" if 1 < len(names) < 5 else "Comparison"
    study.text = tomli_w.dumps(_written({"title": study.title, **_given(overrides), **table}))
    return study


def _rules_keys(given: Any) -> set[str]:
    """The keys that are declared by the rules named anywhere in some tables, for either side."""
    found: set[str] = set()
    if isinstance(given, list):
        return found.union(*map(_rules_keys, given))
    for name, value in given.items() if isinstance(given, Mapping) else ():
        found |= _rules_keys(value)
        for rule in listed(value) if slug(name.rpartition(".")[2]) == "rule" else ():
            with suppress(InputError):  # it may be in an included file; if not, the study will say so
                found |= set(keys_of(find_rule(rule).rule))
    return found


def _settled(value: Any) -> Any:
    """In plain tables and lists, since a generator could be read only once. Names stay as they were typed."""
    if isinstance(value, Mapping):
        return {str(name): _settled(each) for name, each in value.items()}
    if getattr(value, "ndim", None) == 0:  # one of numpy's numbers
        return value.item()
    if is_list(value):
        return [_settled(each) for each in listed(value)]
    return os.fspath(value) if isinstance(value, PathLike) else value


def _written(value: Any) -> Any:
    """In the types that a study file has. A variant whose name is None has no name, and is not called `none`."""
    if isinstance(value, dict):
        return {name: _written(each) for name, each in value.items() if not (name == "name" and each is None)}
    if isinstance(value, list):
        return [_written(each) for each in value]
    if isinstance(value, type):
        return find_rule(value).name
    return value if isinstance(value, int | float) else "none" if value is None else str(value)
