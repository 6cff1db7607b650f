"""The studies that a designer can start from."""

import tomllib

from balance.study.load import BUILT_IN, BUILT_IN_FOLDER
from balance.workbench.figures import Data

_BLANK = """\
title = "My question"

[scenario]
{scenario}

[[variant]]
{variant}
"""
BLANKS = {
    "D6": _BLANK.format(
        scenario='skill = "4D"\nrange = "medium"\ndamage = "5D"\nstrength = "2D"', variant='rule = "single"'
    ),
    "Savage Worlds": _BLANK.format(
        scenario='skill = "d6"\nrange = "short"\ndamage = "2d8"\nmounted = true\ntoughness = 5',
        variant='rule = "rapid-fire"',
    ),
}


def starters() -> list[Data]:
    """The first is the one that the page opens with. A review is a long report, not a thing to play with."""
    found = []
    for name in ("new", *BUILT_IN):
        text = (BUILT_IN_FOLDER / f"{name}.toml").read_text(encoding="utf-8")
        if not (study := tomllib.loads(text)).get("review"):
            about = study.get("about", "A small study of a house rule.").partition(". ")[0].rstrip(".") + "."
            found.append(
                {"name": "my-study" if name == "new" else name, "title": study["title"], "about": about, "text": text}
            )
    blanks = [
        {"name": "my-study", "title": f"A blank {game} study", "about": "One rule and one situation.", "text": text}
        for game, text in BLANKS.items()
    ]
    return [found[0], *blanks, *found[1:]]
