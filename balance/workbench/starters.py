"""The studies that a designer can start from."""

import tomllib

import tomli_w

from balance.games.common.game import Game
from balance.games.registry import GAMES
from balance.study.load import BUILT_IN, BUILT_IN_FOLDER
from balance.workbench.figures import Data

_BLANK = """\
title = "My question"

[scenario]
{scenario}
[[variant]]
rule = "{rule}"
"""


def _make_blank(game: Game) -> Data:
    text = _BLANK.format(scenario=tomli_w.dumps(game.sample_scenario), rule=game.plain_rule)
    title = f"A blank {game.name} study"
    return {"name": "my-study", "title": title, "about": "One rule and one situation.", "text": text}


def list_starters() -> list[Data]:
    """Return the studies on offer. The page opens with the first.

    Reviews are left out, since they are long reports and not meant for trying changes.
    """
    found = []
    for name in ("new", *BUILT_IN):
        text = (BUILT_IN_FOLDER / f"{name}.toml").read_text(encoding="utf-8")
        if not (study := tomllib.loads(text)).get("review"):
            about = study.get("about", "A small study of a house rule.").partition(". ")[0].rstrip(".") + "."
            found.append(
                {"name": "my-study" if name == "new" else name, "title": study["title"], "about": about, "text": text}
            )
    return [found[0], *map(_make_blank, GAMES), *found[1:]]
