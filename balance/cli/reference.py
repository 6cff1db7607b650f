"""Help on rules and keys, from their declarations."""

from collections.abc import Mapping

from balance.cli.terminal import print_table
from balance.games.common.game import Game
from balance.games.registry import GAMES
from balance.keys import Key, list_keys
from balance.study.flat_keys import list_flat_keys
from balance.study.rulebook import WEAPON, Rulebook, RuleEntry, list_books_options, list_built_in_rules


def _print_editions(game: Game) -> None:
    if game.editions:
        usual = list_keys(game.settings)["edition"].default
        others = " or ".join(name for name in game.editions if name != usual)
        print(f"The {game.name} edition in force is {usual}, unless the key `edition` says {others}.")


def list_key_rows(keys: Mapping[str, Key]) -> list[tuple[str, str, str, str]]:
    def show_default(each: Key) -> str:
        shown = each.show(each.default)
        return str(shown).lower() if isinstance(shown, bool) else str(shown)

    return [
        (name, show_default(each), ("Ruling: " if each.ruling else "") + each.help, each.accepts)
        for name, each in keys.items()
    ]


def _print_keys(title: str, keys: Mapping[str, Key], flags: bool = False) -> None:
    rows = [
        (f"--{name.replace('_', '-')}" if flags else name, default, f"{meaning} Takes {accepts}.")
        for name, default, meaning, accepts in list_key_rows(keys)
    ]
    if rows:
        print_table(("key", "default", "meaning"), rows, title=f"\n{title}", prose=True)


def print_rules(rulebook: Rulebook) -> None:
    entries = map(rulebook.find, rulebook.list_names())
    print_table(
        ("rule", "game", "what it does"), [(each.name, each.game.name, each.about) for each in entries], prose=True
    )
    print()
    for game in GAMES:
        _print_editions(game)
    print("`balance rules RULE` lists a rule's keys.")


def print_rule(entry: RuleEntry) -> None:
    print(f"{entry.name} ({entry.game.name})\n{entry.about}")
    _print_editions(entry.game)
    if entry.definition:
        print(f"\n{entry.definition.text}", end="")
    _print_keys("Its own keys", list_keys(entry.rule))
    shared = {name: each for name, each in entry.keys.items() if name not in list_keys(entry.rule)}
    _print_keys(f"Keys of every {entry.game.name} rule", shared)


def print_key_flags() -> None:
    for game in GAMES:
        rules = [entry for entry in reversed((*list_built_in_rules(), *list_books_options())) if entry.game == game]
        own = {name: each for entry in rules for name, each in list_keys(entry.rule).items()}
        _print_keys(f"{game.name} keys", {"weapon": WEAPON, **list_flat_keys(game), **own}, flags=True)
    print("\nFor the enemy's fire, write --return-fire.KEY VALUE. `balance rules RULE` has each rule's own defaults.")
    print("--include FILE brings in the rules and tactics of a study or a file of rules.")
