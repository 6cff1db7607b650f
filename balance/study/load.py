"""Studies from files, from the built-in ones, and from Python keywords."""

import json
import re
import tomllib
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from balance.errors import InputError, quoted, suggestion, within
from balance.files import read_text
from balance.keys import spelled
from balance.kinds import slug
from balance.paths import users_path
from balance.study.rulebook import find_rule
from balance.study.study import Study
from balance.study.sweep import is_list, listed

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


def from_keywords(rules: Sequence[Any], keys: Mapping[str, Any], **overrides: Any) -> Study:
    """The study that `compare` describes. Each rule is a name, a class, or a table of a variant's keys."""
    rules = [each for rule in rules for each in listed(rule)]
    if not rules:
        raise InputError('name at least one rule, such as "single"')
    table = {
        name: str(value) if isinstance(value, PathLike) else value
        for name, value in keys.items()
        if name in _TOP_LEVEL and value is not None
    }
    scenario = spelled({name: value for name, value in keys.items() if name not in _TOP_LEVEL})
    table["scenario"] = {name: listed(value) if is_list(value) else value for name, value in scenario.items()}
    table["variant"] = [rule if isinstance(rule, Mapping) else {"rule": rule} for rule in rules]
    study = Study(table, _given(overrides), name="comparison", text="", folder=Path())
    if "title" not in table:
        variants = study.parts[0].sweep.variants
        study.title = (
            f"How do {', '.join(variants[:-1])} and {variants[-1]} compare?" if 1 < len(variants) < 5 else "Comparison"
        )
    study.text = _as_toml({"title": study.title, **_given(overrides), **table})
    return study


def _toml(value: Any) -> str:
    if isinstance(value, Mapping):
        return "{ " + ", ".join(f"{name} = {_toml(each)}" for name, each in spelled(value).items()) + " }"
    if is_list(value):
        return f"[{', '.join(map(_toml, value))}]"
    if isinstance(value, type):
        value = find_rule(value).name
    value = value.item() if hasattr(value, "item") else "none" if value is None else value
    return json.dumps(value if isinstance(value, int | float) else str(value), ensure_ascii=False)


def _as_toml(table: Mapping[str, Any]) -> str:
    def lines(keys: Mapping[str, Any]) -> str:
        return "".join(f"{name} = {_toml(value)}\n" for name, value in keys.items())

    top = {name: value for name, value in table.items() if name not in ("scenario", "variant")}
    variants = "".join(f"\n[[variant]]\n{lines(spelled(variant))}" for variant in table["variant"])
    return f"{lines(top)}\n[scenario]\n{lines(table['scenario'])}{variants}"
