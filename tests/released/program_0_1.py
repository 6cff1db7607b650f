"""A designer's program, written against version 0.1.0. It must run unchanged for ever, so never edit it.

Its names are ones that later versions use too. It prints its figures, each with its interval.
"""

import json
import sys
from pathlib import Path

import numpy as np

import balance


@balance.rule("margin-damage")
class MarginDamage(balance.Rule):
    """A pip of damage for every `count` points of margin, times `edition`."""

    count = balance.key(4, "Margin for each pip.", low=1)
    edition = balance.key(1, "Multiplies the bonus.", ruling=True)
    party = balance.key(0, "Added to the shots.")
    tactics = balance.key("bold", "Nothing at all.", choices=("bold", "shy"))
    characters = balance.key(2, "Added to the difficulty.")
    play = balance.key(False, "Fire the gun empty.")
    bursts = balance.key(1, "Shots.")

    def aim(self):
        return balance.Aim(shots=self.bursts + self.party, difficulty=self.characters, targets=None)

    def fire(self, attack):
        margin = attack.margin.clip(0)
        margin //= self.count
        armoured = attack.scenario.armour.dice > 0 and attack.scenario.automatic
        lucky = attack.dice(balance.DieCode(1), "luck") == 6
        return balance.Fire(
            hit=(attack.margin >= 0) & (attack.rank + attack.space <= 3),
            bonus=balance.DieCode(0, 1) * (margin * self.edition + lucky + armoured),
            shots=attack.loaded.copy() if self.play else None,
            penalty=balance.DieCode(1),
        )


@balance.rule("double-tap")
class DoubleTap(balance.SavageRule):
    cover = balance.key("1D", "Dice of nothing.")
    actions = balance.key(2, "Dice rolled.", low=1, high=6)
    bennies = balance.key(5, "Shots.")

    def fire(self, trigger):
        total, _ = trigger.spirit()
        steady = (total >= trigger.scenario.toughness) & ~trigger.dud
        return balance.Volley(rof=np.where(steady, self.actions, 1), shots=np.minimum(trigger.loaded, self.bennies))


def main(folder):
    few = {"trials": 20_000, "seed": 3, "workers": 1}
    squad = {"skill": "3D", "dodge": "4D", "strength": "3D"}
    keys = {"count": [2, 5], "edition": 3, "party": 1, "tactics": "shy", "characters": 1, "bursts": 2}
    fight = {"skill": "6D", "armour": "1D", "layout": "XX.X", "weapon": "SMG", "rounds": 3, "return_fire": squad}
    d6 = balance.compare(
        "single", MarginDamage, {"name": "All in", "rule": "margin-damage", "play": True}, **keys, **fight, **few
    )
    savage = balance.compare(
        "rapid-fire", "double-tap", cover="2D", actions=5, bennies=7, magazine=20, targets=3, rounds=2, **few
    )
    html, csv, index = d6.report(folder, "html,csv")
    assert html.exists() and csv.exists() and index.exists()
    assert "fires (margin-damage)" in balance.trace(d6, variant="margin-damage", count=5, trial=2)
    figures = {}
    for name, results in (("D6", d6), ("Savage Worlds", savage)):
        for row in results.table.dropna(subset="value").to_dict("records"):
            place = f"{name}, {row['variant']}, {row.get('count', '')}: {row['metric']}"
            figures[place] = [round(row[each], 5) for each in ("value", "low", "high")]
    return figures


if __name__ == "__main__":
    print(json.dumps(main(Path(sys.argv[1]))).replace("], ", "],\n"))
