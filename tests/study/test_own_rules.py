import subprocess
import sys
import textwrap

import numpy as np
import pytest

import balance
from balance.games.registry import GAMES
from balance.study import refused
from tests.helpers import figures, is_near


@pytest.fixture
def full_auto():
    @balance.rule("full-auto")
    class FullAuto(balance.Rule):
        easier = balance.key(6, "Taken off the difficulty.")
        bonus = balance.key("2D", "Added to damage.")

        def aim(self):
            return balance.Aim(difficulty=-self.easier, needs_magazine=True)

        def fire(self, attack):
            return balance.Fire(hit=attack.margin >= 0, bonus=self.bonus, shots=attack.loaded)

    return FullAuto


def test_a_new_rule_equals_the_same_thing_said_with_keys_on_any_workers(full_auto):
    plain = {"rule": "single", "difficulty": 9, "damage": "7D"}
    table = balance.compare(plain, full_auto, easier=[6, 7], magazine=30, trials=20_000, workers=2).table
    rows = table[table.variant == "full-auto"].set_index(["easier", "metric"])
    assert rows["diff"][6, "p_down"] == rows["diff"][6, "damage"] == 0
    assert rows["diff_low"][7, "p_down"] > 0
    assert rows.value[6, "ammo"] == 30


def test_a_new_rule_works_in_fights_traces_and_reports(full_auto, study, tmp_path):
    path = study(
        'trials = 500\n[[variant]]\nrule = "full-auto"\nmagazine = 30\nrounds = 2\nstrength = "50D"\n'
        'return_fire = { rule = "full-auto", magazine = 9, strength = "50D" }'
    )
    results = balance.run(path)
    value = results.table.set_index("metric").value
    assert (value["ammo"], value["reloads"], value["return_fire.ammo"]) == (30, 1, 9)
    assert "Shots fired: 30; 0 left in the gun." in balance.trace(path)
    assert "full-auto" in results.report(tmp_path, "html")[0].read_text(encoding="utf-8")


def test_a_bottomless_gun_is_unavailable_and_the_rest_can_be_traced_and_tuned(full_auto):
    results = balance.compare(full_auto, weapon=["SMG", "heavy repeating blaster"], wild_die="off", trials=2000)
    ammo = results.table[results.table.metric == "ammo"]
    assert (ammo.value.iloc[0], "bottomless" in ammo.note.iloc[1]) == (30, True)
    assert "fires (full-auto)" in balance.trace(results, weapon="SMG")
    # 4D meets 12 three times in four, and 13 only two times in three.
    assert balance.tune(results, variant="full-auto", key="easier", metric="p_hit", at_least=0.7).easier[0] == 3


def test_an_if_on_many_trials_gets_a_hint():
    @balance.rule("iffy")
    class Iffy(balance.Rule):
        def fire(self, attack):
            return balance.Fire(hit=bool(attack.margin >= 0))

    with pytest.raises(ValueError, match=r'rule "iffy"\. A rule sees many trials at once'):
        figures("iffy", 100)


def test_a_new_savage_worlds_rule():
    @balance.rule("double-tap")
    class DoubleTap(balance.SavageRule):
        def fire(self, trigger):
            return balance.Volley(rof=2, shots=2)

    ours, built_in = figures(DoubleTap), figures("rapid-fire", max_rof=2)
    assert (ours.value["damage"], ours.value["ammo"]) == (built_in.value["damage"], 2)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (lambda attack: balance.Fire(hit=np.ones(3, bool)), r"`hit` has the shape \(3,\)"),
        (lambda attack: balance.Fire(hit=attack.margin), "expected true or false"),
        (lambda attack: balance.Fire(hit=True, shots=-1), "`shots` is -1; it can't be negative"),
        (lambda attack: balance.Fire(hit=True, shots=attack.roll - 99), "can't be negative"),
        (lambda attack: balance.Fire(hit=True, shots=attack.roll / 2), "expected whole numbers"),
        (lambda attack: balance.Fire(hit=True, shots=attack.loaded), "Give `magazine`"),
        (lambda attack: balance.Fire(hit=True, bonus=2), "expected balance.DieCode"),
        (lambda attack: None, "expected balance.Fire"),
    ],
)
def test_a_wrong_answer_names_the_rule(answer, cause):
    @balance.rule("faulty")
    class Faulty(balance.Rule):
        def fire(self, attack):
            return answer(attack)

    with pytest.raises(balance.InputError, match=f'rule "faulty": .*{cause}'):
        figures("faulty", 100)


def test_a_rule_cannot_take_a_built_in_name_or_key():
    with pytest.raises(balance.InputError, match="is built in"):
        balance.rule("Standard")
    with pytest.raises(balance.InputError, match='"skill" can\'t be a key'):
        balance.rule("odd")(type("Odd", (balance.Rule,), {"skill": balance.key(1)}))


def test_an_installed_package_offers_a_rule(tmp_path):
    (tmp_path / "twin.py").write_text(
        textwrap.dedent("""
            import balance
            class Twin(balance.Rule):
                def aim(self):
                    return balance.Aim(shots=2)
        """)
    )
    (info := tmp_path / "twin-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: twin\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[balance.rules]\ntwin = twin:Twin\nbroken = twin:Missing\n")

    def run(*words):
        return subprocess.run([sys.executable, "-m", "balance", *words], cwd=tmp_path, capture_output=True, text=True)

    assert (
        "twin,ammo,2,"
        in run("compare", "single", "twin", "--trials", "100", "--workers", "2", "--format", "csv").stdout
    )
    assert 'rule "broken" could not be loaded' in run("compare", "broken").stderr


def test_a_rule_cannot_change_what_it_sees():
    @balance.rule("meddler")
    class Meddler(balance.Rule):
        def fire(self, attack):
            for seen in (attack.loaded, attack.roll, attack.number, attack.margin):
                seen //= 2
            return balance.Fire(hit=attack.margin >= 0)

    keys = {"magazine": 4, "rounds": 4, "strength": "9D"}
    assert figures("meddler", 2000, **keys).value.equals(figures("single", 2000, **keys).value)


@pytest.mark.parametrize("magazine", ["bottomless", 100_000])
def test_a_rules_arithmetic_does_not_overflow(magazine):
    @balance.rule("wide")
    class Wide(balance.Rule):
        def fire(self, attack):
            return balance.Fire(hit=attack.loaded * attack.margin * 100_000 >= 0)

    assert figures("wide", 2000, magazine=magazine).value["p_hit"] == figures("single", 2000).value["p_hit"]


@pytest.mark.parametrize("targets", [1, 3])
def test_a_rule_can_roll_dice_for_each_target(targets):
    @balance.rule("critical")
    class Critical(balance.Rule):
        def aim(self):
            return balance.Aim(targets=None)

        def fire(self, attack):
            return balance.Fire(hit=attack.dice(balance.DieCode(1) * (attack.margin >= 0), "crit") >= 4)

    assert is_near(figures("critical", difficulty=1, targets=targets).loc["hits"], targets / 2)


def test_a_rule_sees_the_target_that_it_fires_on():
    @balance.rule("tank-buster")
    class TankBuster(balance.Rule):
        def fire(self, attack):
            return balance.Fire(hit=attack.scenario.armour.dice > 0, bonus=balance.DieCode(90))

    enemy = {"fires": False, "Soft": {"count": 3}, "Hard": {"armour": "1D"}}
    rows = figures("tank-buster", party={"Gunner": {}}, enemy=enemy)
    assert rows.value["enemy.Soft.p_fallen"] == 0
    assert is_near(rows.loc["enemy.Hard.p_fallen"], 1 / 4)


def test_only_words_that_were_refused_in_the_first_release_are_refused():
    for game, base in zip(GAMES, (balance.Rule, balance.SavageRule), strict=True):
        free = game.words - refused.list_refused_keys(game)
        assert {"count", "targeting"} <= free
        balance.rule("greedy")(type("Greedy", (base,), dict.fromkeys(free, balance.key(7))))
        plain = {"rule": game.plain_rule, "name": "plain"}
        table = balance.compare(plain, "greedy", **dict.fromkeys(free, 9), trials=500).table
        assert table[table.variant == "plain"].value.equals(balance.compare(plain, trials=500).table.value)
