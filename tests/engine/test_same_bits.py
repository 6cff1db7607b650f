"""Ways to say or to run one fight that must give the very same figures."""

import random
from dataclasses import asdict, replace

import numpy as np
import pytest

import balance
from balance.dice.luck import Luck
from balance.engine import fight as engine
from balance.simulate import tally
from balance.study.load import load
from balance.wording.trace import trace_fight
from tests.engine.runs import IDLE, figures_of, study_text
from tests.slow import d6_keys, random_fights, random_parties, savage_keys
from tests.slow.line_up import WHOLE_FIGHT

pytestmark = pytest.mark.filterwarnings(f"ignore:{IDLE}")

TRIALS = 512
PARTIES = [random_parties.d6_party(seed) for seed in range(501, 506)]
PARTIES += [random_parties.savage_party(seed) for seed in range(500, 502)]
each_party = pytest.mark.parametrize(("keys", "lists"), PARTIES, ids=[keys["rule"] for keys, _ in PARTIES])


def evenly_spaced(seed, table):
    """The named form has no uneven row, no leader who is one of a group, and one Spirit for each fighter."""
    count, spacing = random.Random(seed).choice([(1, 0), (2, 1), (3, 0), (3, 2)])
    left_out = ("targets", "leader", "spirit", "wild_card", "target_spirit", "target_wild_card", "return_fire")
    keys = {key: value for key, value in table.items() if key not in left_out}
    keys["layout"] = ("." * spacing).join("X" * count)
    return keys | ({"target_wild_card": True} if table["rule"] == "rapid-fire" else {})


def flat_fight(make, seed):
    fight = make(seed)
    theirs = {"return_fire": evenly_spaced(-seed, fight["return_fire"])} if "return_fire" in fight else {}
    return evenly_spaced(seed + 99, fight) | theirs


def named_spelling(flat):
    savage = flat["rule"] == "rapid-fire"
    game = savage_keys if savage else d6_keys
    whole = {key: flat[key] for key in WHOLE_FIGHT + game.RULINGS if key in flat and key in game.DEFAULTS}

    def side(own, facing):
        keys = {key: value for key, value in own.items() if key not in {*whole, *game.BODY, "layout", "return_fire"}}
        keys |= {game.BODY[key]: value for key, value in facing.items() if key in game.BODY}
        keys.pop("target_wild_card", None)
        defaults = {"targeting": "first", "wild_card": True} if savage else d6_keys.FLAT
        if not savage and "rule" in own:  # The house rules' rulings are inherited too.
            keys |= {key: flat[key] for key in d6_keys.RULES[own["rule"]] if key in flat and key in game.RULINGS}
        layout = facing.get("layout", "X")
        spacing = layout[1:].find("X") if len(layout) > 1 else 0
        return {"spacing": spacing, "Each": defaults | keys | {"count": layout.count("X")}}

    theirs = flat.get("return_fire", {"fires": False})
    return whole | {"rule": flat["rule"], "party": side(flat, theirs), "enemy": side(theirs, flat)}


FLAT = [flat_fight(random_fights.d6_fight, seed) for seed in range(2000, 2020)]
FLAT += [flat_fight(random_fights.savage_fight, seed) for seed in range(2000, 2006)]
for each in (side for flat in FLAT for side in (flat, flat.get("return_fire", {})) if "magazine" in side):
    each["magazine"] += 63  # enough for any attack on the new row


def assert_same(figures, others):
    np.testing.assert_equal({metric: others[metric] for metric in figures}, figures)


@pytest.mark.parametrize("flat", FLAT, ids=lambda flat: flat["rule"])
def test_a_flat_study_and_its_named_spelling(flat):
    figures = figures_of(flat, trials=TRIALS)
    assert not np.isnan(figures["hits"])
    assert_same(figures, figures_of(named_spelling(flat), trials=TRIALS))


def without(keys, unwanted):
    return {
        key: without(value, unwanted) if isinstance(value, dict) else value
        for key, value in keys.items()
        if key not in unwanted
    }


@each_party
def test_one_plain_line_is_no_tactics(keys, lists):
    # With tactics he spends Force Points only when told to, and never gives up on a few last shots.
    keys = without(keys, ("tactics", "force_points", "spare_magazines"))
    plain = figures_of(keys | {"tactics": "plain"}, {"plain": [{"do": "fire"}]}, TRIALS)
    assert_same(figures_of(keys, trials=TRIALS), plain)


def each_trial(encounter, start, size):
    fight = engine.Fight(encounter, Luck(1, start, size))
    list(fight.play())
    return of_each_metric(fight, size)


def of_each_metric(fight, size):
    metrics = [metric for metric in fight.encounter.metrics if not metric.endswith("ammo_per_down")]
    return np.array([np.broadcast_to(fight.read_result(metric), size) for metric in metrics], int)


@each_party
def test_blocks_dropped_trials_and_traces(keys, lists, study, monkeypatch):
    path = study(study_text(keys, lists))
    encounter = load(path).parts[0].cells[0].encounter
    whole = each_trial(encounter, 0, TRIALS)

    for trial in (0, 77, 400):
        np.testing.assert_equal(of_each_metric(trace_fight(encounter, 1, trial), 1)[:, 0], whole[:, trial])
    told = dict(zip((m for m in encounter.metrics if not m.endswith("ammo_per_down")), whole[:, 77], strict=True))
    totals = ", ".join(f"{metric} {told[metric]}" for metric in ("hits", "damage", "downs", "ammo"))
    assert balance.trace(path, trial=78).endswith(f": {totals}.")

    np.testing.assert_equal(each_trial(encounter, 256, 256), whole[:, 256:])
    for share in (1e-9, 2):  # as soon as any has ended, and never
        monkeypatch.setattr(engine, "DROP_FROM", share)
        np.testing.assert_equal(each_trial(encounter, 0, TRIALS), whole)


@each_party
@pytest.mark.parametrize("size", [40, 1500])
def test_extreme_trials_count_towards_nothing(keys, lists, size, study, monkeypatch):
    encounter = load(study(study_text(keys, lists))).parts[0].cells[0].encounter
    with_them = tally.tally_block([encounter], 1, 0, size)[0]
    monkeypatch.setattr(tally, "MOST_EXTREME_WORK", 0)
    alone = tally.tally_block([encounter], 1, 0, size)[0]
    assert with_them.get_extremes("damage")[1] > 0
    assert not alone.get_extremes("damage")
    np.testing.assert_equal(
        *(
            asdict(replace(each, sums=replace(each.sums, extremes=None), lines=dict(each.lines)))
            for each in (with_them, alone)
        )
    )
