"""Writes the parts of the manual that come from the code: `make docs`."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import balance
from balance.cli.reference import key_rows
from balance.engine.character import SideKeys
from balance.engine.encounter import Game
from balance.engine.metrics import FIGHTERS_METRICS, METRICS
from balance.keys import Key, keys_of
from balance.study.checks import Check, Claim, Exploit, Style
from balance.study.rulebook import BUILT_IN_RULES, GAMES, WEAPON
from balance.study.study import StudyKeys
from balance.study.tactics import LINE_KEYS

DOCS = Path(__file__).parent


def _table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in (columns, ["---"] * len(columns), *rows))


def _keys(title: str, keys: Mapping[str, Key], note: str = "") -> str:
    rows = [(f"`{name}`", *rest) for name, *rest in key_rows(keys)]
    return "\n".join(
        filter(None, (f"{title}\n", note and f"{note}\n", _table(("Key", "Default", "Meaning", "Takes"), rows)))
    )


def _own(holder: type, base: type) -> dict[str, Key]:
    return {name: each for name, each in keys_of(holder).items() if name not in keys_of(base)}


def _named(game: Game) -> dict[str, Key]:
    flat = keys_of(game.scenario)
    return {name: each for name, each in keys_of(game.character).items() if each != flat.get(name)}


def key_reference() -> str:
    sections = [
        "# Keys and metrics\n\nWritten by `make docs` from the declarations in the code.\n",
        _keys("## The top of a study file", keys_of(StudyKeys)),
    ]
    for game in GAMES:
        sections.append(_keys(f"## Every {game.name} rule", {"weapon": WEAPON, **keys_of(game.scenario)}))
        sections.append(_keys(f"### A named {game.name} fighter", _named(game), "Those above that are his own, and:"))
        for source in dict.fromkeys(entry.source for entry in BUILT_IN_RULES if entry.game is game):
            first, *presets = (entry for entry in BUILT_IN_RULES if entry.source is source)
            names = ", ".join(f"`{entry.name}`" for entry in (first, *presets))
            note = f"The defaults are those of `{first.name}`; `balance rules RULE` has the others'." * bool(presets)
            sections += [_keys(f"### {names}", keys_of(first.rule), note)] * bool(keys_of(source))
    sections += [
        _keys("## `party` and `enemy`", keys_of(SideKeys), "Fighters by name, any fighter's key for all of them, and:"),
        _keys("## A line of tactics", LINE_KEYS, "What a line leaves out comes from the fighter's own keys."),
        _keys("## `[[check]]`", keys_of(Check)),
        _keys("## `[[claim]]` and `[[exploit]]`", _own(Claim, Check) | _own(Exploit, Check), "Those of a check, and:"),
        _keys("## `[[style]]`", keys_of(Style)),
        "## Metrics\n\nMeans over trials, after the last round. A two-sided fight has those of the enemy's fire too, "
        "as `return_fire.NAME`.\n",
        _table(("Metric", "In reports", "Meaning"), ((f"`{name}`", m.label, m.meaning) for name, m in METRICS.items())),
        "Each named fighter has these, as `party.NAME.p_fallen` or `enemy.NAME.p_fallen`:\n",
        _table(
            ("Metric", "In reports", "Meaning"),
            ((f"`{name}`", m.label, m.meaning) for name, m in FIGHTERS_METRICS.items()),
        ),
    ]
    return "\n".join(sections)


if __name__ == "__main__":
    (DOCS / "keys.md").write_text(key_reference(), encoding="utf-8")
    rules = ("single", "standard", "high-damage-pips", "high-damage-dice", "high-damage-dice-flat", "burst")
    results = balance.compare(*rules, skill=[f"{dice}D" for dice in range(2, 11)], armour="1D")
    results.plot("p_down").figure.savefig(DOCS / "chance-of-a-down.png", dpi=100)
