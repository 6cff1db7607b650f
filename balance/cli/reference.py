"""Help on rules and keys, from their declarations."""

from collections.abc import Mapping

from balance.cli.terminal import print_table
from balance.games.d6.editions import EDITIONS
from balance.games.d6.game import D6
from balance.keys import Key, keys_of
from balance.study.rulebook import BOOKS_OPTIONS, BUILT_IN_RULES, GAMES, WEAPON, Entry, Rulebook

_EDITION = (
    f"The D6 edition in force is {keys_of(D6.settings)['edition'].default}, unless the key `edition` says "
    f"{' or '.join(list(EDITIONS)[1:])}."
)


def key_rows(keys: Mapping[str, Key]) -> list[tuple[str, str, str, str]]:
    def default(each: Key) -> str:
        shown = each.show(each.default)
        return str(shown).lower() if isinstance(shown, bool) else str(shown)

    return [(name, default(each), "Ruling: " * each.ruling + each.help, each.accepts) for name, each in keys.items()]


def _print_keys(title: str, keys: Mapping[str, Key], flags: bool = False) -> None:
    rows = [
        (f"--{name.replace('_', '-')}" if flags else name, default, f"{meaning} Takes {accepts}.")
        for name, default, meaning, accepts in key_rows(keys)
    ]
    if rows:
        print_table(("key", "default", "meaning"), rows, title=f"\n{title}", prose=True)


def print_rules(rulebook: Rulebook) -> None:
    entries = map(rulebook.find, rulebook.names())
    print_table(
        ("rule", "game", "what it does"), [(each.name, each.game.name, each.about) for each in entries], prose=True
    )
    print(f"\n{_EDITION}\n`balance rules RULE` lists a rule's keys.")


def print_rule(entry: Entry) -> None:
    print(f"{entry.name} ({entry.game.name})\n{entry.about}")
    if entry.game is D6:
        print(_EDITION)
    if entry.written:
        print(f"\n{entry.written.text}", end="")
    _print_keys("Its own keys", keys_of(entry.rule))
    shared = {name: each for name, each in entry.keys.items() if name not in keys_of(entry.rule)}
    _print_keys(f"Keys of every {entry.game.name} rule", shared)


def print_key_flags() -> None:
    for game in GAMES:
        rules = [entry for entry in reversed((*BUILT_IN_RULES, *BOOKS_OPTIONS)) if entry.game is game]
        own = {name: each for entry in rules for name, each in keys_of(entry.rule).items()}
        _print_keys(f"{game.name} keys", {"weapon": WEAPON, **keys_of(game.scenario), **own}, flags=True)
    print("\nFor the enemy's fire, write --return-fire.KEY VALUE. `balance rules RULE` has each rule's own defaults.")
    print("--include FILE brings in the rules and tactics of a study or a file of rules.")
