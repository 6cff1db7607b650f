"""A designer's program, written against the release of format 2. It must run unchanged for ever, so never edit it.

It uses named fighters, formulas, tactics and every method of the results, under names that later versions use too.
It prints its figures, each with its interval.
"""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np

import balance

FEW = {"trials": 8192, "seed": 5, "workers": 1}
D6_SCENARIO = """skill damage listed_damage damage_code attack_code resistance_code larger_weapon smaller_weapon number
range range_level distance bands magazine automatic bursts firearm dodge dodge_mode cover strength armour vehicle
shooter_strength target_scale weapon_scale targets layout spaces reach actions rounds edition harm stacking resistance
defence wild_die damage_wild_die tie_stuns"""
SAVAGE_SCENARIO = """skill spirit wild_card damage listed_damage ap toughness armour pierced_toughness cover resilient
range range_penalty mounted recoil magazine targets layout target_wild_card target_spirit leader deal"""
seen = {}


def look_at(scenario, names):
    seen.update({name: str(getattr(scenario, name)) for name in names.split()})


@balance.rule("mook")
class Mook(balance.Rule):
    """A pip of damage for each die of the target's Strength, times `traits`."""

    traits = balance.key(1, "Multiplies the bonus.", options=[1, 2])
    kind = balance.key("loud", "Nothing at all.", choices=("loud", "quiet"))
    parry = balance.key(1, "Added to the difficulty.")
    stun = balance.key(False, "Fire two shots.")
    wound_costs_attacks = balance.key(1, "Added to the shots.")

    def aim(self):
        return balance.Aim(shots=1 + self.stun + self.wound_costs_attacks, difficulty=self.parry, margin=2)

    def fire(self, attack):
        look_at(attack.scenario, D6_SCENARIO)
        bonus = balance.DieCode(0, self.traits * attack.scenario.strength.dice)
        return balance.Fire(hit=attack.margin >= 2, bonus=bonus)


@balance.rule("frenzy")
class Frenzy(balance.SavageRule):
    pace = balance.key(2, "Dice rolled.", low=1, high=6)

    def fire(self, trigger):
        look_at(trigger.scenario, SAVAGE_SCENARIO)
        return balance.Volley(rof=self.pace, shots=np.minimum(trigger.loaded, 4), suppresses=True)


RULES = {
    "dodge": {
        "about": "Every `uses` of margin lands one more hit.",
        "keys": {"uses": 5, "move": "+1", "allies": 2},
        "declares": "3 * allies",
        "let": {"usual": "margin // uses"},
        "hits": "min(1 + usual, 3) if margin >= 0 else 0",
        "damage_bonus": "move * nth",
    }
}
PARTY = {
    "Han Solo": {"like": "hero", "dodge_mode": "when-it-helps", "targeting": "most-hurt"},
    "Rookie": {"like": "rookie", "count": 2, "dodge_mode": "reaction"},
}
ENEMY = {"Trooper": {"like": "stormtrooper", "count": [3, 5], "dodge_mode": "when-it-helps"}}
STUDY = """
[scenario]
rounds = 4
range = "short"
party.Gunner = { like = "veteran", dodge_mode = "never", magazine = 30, tactics = "careful" }
enemy.Guard = { like = "rookie", count = 2, dodge_mode = "never" }

[[variant]]
rule = "single"

[[tactics.careful]]
if = "enemies >= 2 and loaded >= 9"
rule = "spray"
actions = 2

[[tactics.careful]]
do = "aim"
"""


def use_every_method(results, attack, folder):
    for name in ("table", "curves", "medians", "distributions", "tactics", "checks", "claims", "exploits"):
        assert hasattr(getattr(results, name), "columns")
    for name in ("best", "frontier", "never_worth", "exchange_rate", "character_points", "rulings"):
        assert hasattr(getattr(attack, name)(), "columns")
    assert hasattr(attack.plateau("shots"), "columns")
    shown = [results.show("p_win"), results.answer(), results.advice(), results.best_play()]
    shown += [results.nearest("p_win", 0.5), attack.verdict("p_down", at_least="10%")]
    assert all(str(each) and each._repr_html_() for each in shown)
    assert results.plot("p_win").figure and attack.plot_frontier().figure
    csv, _ = results.report(folder, "csv", name="fight")
    assert "figures moved" in balance.diff(csv, csv)


def main(folder):
    scene = {"party": PARTY, "enemy": ENEMY, "rounds": 6, "distance": 20, "rules": RULES}
    d6 = balance.compare("single", "dodge", "standard", **scene, uses=4, **FEW)
    own = balance.compare(Mook, traits=2, parry=3, stun=True, wound_costs_attacks=2, weapon="SMG", distance=20, **FEW)
    assert (seen["number"], seen["damage_code"], seen["resistance_code"]) == ("15", "5D", "2D")
    crew = {"party": {"Gunner": {"like": "wild card"}}, "enemy": {"Thug": {"like": "extra", "count": 3}}}
    savage = balance.compare("volley", "frenzy", **crew, rounds=3, rof=2, pace=3, **FEW)
    assert (seen["toughness"], seen["mounted"]) in (("5", "False"), ("6", "False"))
    attack = balance.compare("single", "spray", shots=[3, 9], skill=["3D", "5D"], **FEW)
    (study := folder / "tactics.toml").write_text(STUDY, encoding="utf-8")
    tactics = balance.run(study, **FEW)

    use_every_method(d6, attack, folder)
    assert "takes line 1" in balance.trace(tactics, trial=1)
    assert "Han Solo" in balance.trace(d6, variant="dodge", trial=2, **{"enemy.Trooper.count": 5})
    assert len(balance.tune(attack, variant="spray", key="damage", metric="p_down", at_least=0.2)) == 4
    words = ["compare", "single", "--party.Han.like", "hero", "--enemy.T.like", "rookie", "--trials", "1000"]
    done = subprocess.run([sys.executable, "-m", "balance", *words, "--format", "json"], capture_output=True)
    assert json.loads(done.stdout)[0]["variant"] == "single"

    figures = {}
    for name, results in {"D6": d6, "Own": own, "Savage Worlds": savage, "Tactics": tactics}.items():
        for row in results.table.dropna(subset="value").to_dict("records"):
            place = f"{name}, {row['variant']}, {row.get('enemy.Trooper.count', '')}: {row['metric']}"
            figures[place] = [round(row[each], 5) for each in ("value", "low", "high")]
    return figures


if __name__ == "__main__":
    print(json.dumps(main(Path(sys.argv[1]))).replace("], ", "],\n"))
