"""Weapon lists and characters that a designer drops or pastes, as edits to the study."""

from pathlib import Path

from balance.errors import InputError, quoted
from balance.listings.roster import Profile
from balance.workbench.cards import Edit, edit
from balance.workbench.draft import Draft
from balance.workbench.fights import new_name
from balance.workbench.figures import Data
from balance.workbench.table import Table

MOST_NOTES = 30
MOST_AT_ONCE = 20  # characters


def _change(edits: list[Edit], notes: list[str]) -> Data:
    more = [f"And {len(notes) - MOST_NOTES:,} more."] * (len(notes) > MOST_NOTES)
    return {"edits": edits, "notes": [*notes[:MOST_NOTES], *more]}


def weapons(draft: Draft, path: Path) -> Data:
    """The list joins the study. A lone shooter who has no weapon yet tries them all."""
    from balance.imports import read_sheet

    try:
        sheet = read_sheet(path)
    except InputError as error:
        raise InputError(
            f"{error}\nIf it holds characters, add it with “Paste stat blocks” in a party or an enemy."
        ) from None
    if not sheet.weapons:
        raise InputError("\n".join([f"{path.name}: none of its rows can be used", *sheet.warnings[:MOST_NOTES]]))
    edits = [edit("set", draft.study.at("weapons"), path.name)]
    note = f"{path.name} adds {len(sheet.weapons):,} to the list under each “weapon” key."
    if (
        not draft.named
        and "weapon" not in draft.scenario
        and all(each.game == draft.game.name for each in sheet.weapons)
    ):
        scenario = draft.study.table("scenario")
        hiding = [name for name in scenario if any(name in each.keys() for each in sheet.weapons)]  # noqa: SIM118
        edits += [edit("set", scenario.at("weapon"), "all"), *(edit("remove", scenario.at(name)) for name in hiding)]
        note += " The study now tries them all" + f", in place of its own {', '.join(hiding)}" * bool(hiding) + "."
    return _change(edits, [note, *sheet.warnings])


def _typed_in(profile: Profile) -> Data:
    """With his own keys written out, the study needs no other file."""
    keys = {**(profile.weapon.keys() if profile.weapon else {}), **profile.keys}
    unarmed = {"fires": False} if not profile.weapon and "weapon" not in keys else {}
    return {name: value for name, value in keys.items() if value is not None} | unarmed


def characters(draft: Draft, side: Table, source: Path | str) -> Data:
    from balance.imports import characters_in, read_characters

    cast = (
        characters_in(source, draft.catalogue.armoury)
        if isinstance(source, str)
        else read_characters(source, draft.catalogue.armoury)
    )
    notes = [
        f"{each.name} is left out: a {each.game} character." for each in cast.characters if each.game != draft.game.name
    ]
    fitting = [each for each in cast.characters if each.game == draft.game.name]
    if not fitting:
        raise InputError("\n".join([f"There is nobody here for a {draft.game.name} fight.", *notes[:MOST_NOTES]]))
    if len(fitting) > MOST_AT_ONCE:
        raise InputError(f"There are {len(fitting):,} characters here; add up to {MOST_AT_ONCE} at a time.")
    names = list[str]()
    for each in fitting:
        names.append(new_name(side, each.name, names))
    edits = [edit("set", (*side.address, name), _typed_in(each)) for name, each in zip(names, fitting, strict=True)]
    return _change(edits, [f"Added {', '.join(map(quoted, names))}.", *cast.warnings, *notes])
