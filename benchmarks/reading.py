"""How soon long lists of weapons and characters load."""

import json
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from openpyxl import Workbook

from balance.imports import read_characters, read_sheet

from .lines import line

TITLE = "Importing"
WEAPONS, CHARACTERS = 5000, 500
ABOUT_A_SECOND = 1.5


def foundry_gun(n: int) -> dict[str, object]:
    fields = {"damage": {"score": 9 + n % 12}, "range": {"short": 10, "medium": 30, "long": 60 + n}, "ammo": n + 1}
    return {"_id": f"w{n}", "name": f"Gun {n}", "type": "weapon", "system": fields | {"stats": {"skill": "Blaster"}}}


def foundry_actor(n: int) -> dict[str, object]:
    skills = [
        {"name": name, "type": "skill", "system": {"attribute": "agi", "base": 3}} for name in ("Blaster", "Dodge")
    ]
    fields = {"attributes": {"agi": {"base": 6 + n % 6}, "str": {"base": 6 + n % 5}}}
    return {"_id": f"a{n}", "name": f"Guard {n}", "type": "npc", "system": fields, "items": [*skills, foundry_gun(n)]}


def stat_block(n: int) -> str:
    return (
        f"Guard {n}\nType: Hired muscle\nDEXTERITY 3D\nBlaster {4 + n % 4}D+1, blaster: carbine 8D, dodge 4D\n"
        f"KNOWLEDGE 2D\nPERCEPTION 2D+2\nSearch 4D\nSTRENGTH 3D+1\nBrawling 4D\nCharacter Points: {n % 20}\nMove: 10\n"
        f"Equipment: Blaster pistol (4D), blaster carbine (5D, ammo {n + 1}, range 25/50/{100 + n}), knife (STR+1D),\n"
        "riot plate (+2D physical, +1D energy, -1D Dexterity), comlink\n"
    )


def lines() -> Iterator[str]:
    rows = [(f"Gun {n}", f"{3 + n % 5}D+1", f"3-10/30/{60 + n} m", n + 1) for n in range(WEAPONS)]
    table = [("name", "damage", "range", "ammo"), *rows]
    weapons = {
        "CSV": "\n".join(",".join(map(str, row)) for row in table),
        "YAML": "".join("- name: {}\n  damage: {}\n  range: {}\n  ammo: {}\n".format(*row) for row in rows),
        "Foundry": "\n".join(json.dumps(foundry_gun(n)) for n in range(WEAPONS)),
    }
    characters = {
        "stat blocks": "\n".join(map(stat_block, range(CHARACTERS))),
        "Foundry": "\n".join(json.dumps(foundry_actor(n)) for n in range(CHARACTERS)),
    }
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "list")
        for kind, text in weapons.items():
            path.write_text(text, encoding="utf-8")
            yield timed(WEAPONS, f"weapons, {kind}", lambda: len(read_sheet(path).weapons))
        book = Workbook()
        for row in table:
            book.worksheets[0].append(row)
        book.save(path)
        yield timed(WEAPONS, "weapons, XLSX", lambda: len(read_sheet(path).weapons))
        for kind, text in characters.items():
            path.write_text(text, encoding="utf-8")
            yield timed(CHARACTERS, f"characters, {kind}", lambda: len(read_characters(path).characters))


def timed(count: int, what: str, load: Callable[[], int]) -> str:
    start = time.process_time()
    loaded = load()
    seconds = time.process_time() - start
    met = loaded == count and seconds < ABOUT_A_SECOND
    return line(f"{loaded:,} {what}", f"{seconds:.2f} s", f"under {ABOUT_A_SECOND:g} s", met)
