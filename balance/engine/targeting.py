"""Whom to attack: a rank among the enemies who stand, where 0 is the first."""

from balance.dice.codes import PerTrial
from balance.dice.sampler import EVEN_ODDS
from balance.engine.fighter import Fighter
from balance.engine.per_trial import either, smaller, wrap_round
from balance.engine.ranks import count_places


def count_within_reach(attacker: Fighter) -> PerTrial:
    foes = attacker.side.foes
    return smaller(foes.count_standing(attacker.trials), attacker.character.conduct.reach or foes.count)


def pick_rank(attacker: Fighter, targeting: str | range) -> PerTrial:
    side, trials = attacker.side, attacker.trials
    if targeting == "first" or side.foes.count == 1 or attacker.character.conduct.reach == 1:
        return 0
    if targeting == "most-hurt":
        return _pick_most_hurt(attacker)
    choice = count_within_reach(attacker)
    if targeting == "spread":
        return wrap_round(side.count_standing_before(trials, int(attacker.place), who_attack=True), choice)
    anybody = trials.roll(("target",), EVEN_ODDS, choice - 1)
    if isinstance(targeting, str):
        return anybody
    first, past = (side.foes.count_standing_before(trials, end) for end in (targeting.start, targeting.stop))
    return either(first < smaller(past, choice), first, anybody)


def _pick_most_hurt(attacker: Fighter) -> PerTrial:
    """The first of equals."""
    foes, trials, reach = attacker.side.foes, attacker.trials, attacker.character.conduct.reach
    if not (hurt := attacker.find_hurt_foes()):
        return 0
    worst = standing = foes.find_standing(trials)
    if reach and reach < foes.count:
        worst = standing & foes.ranks.make_set_before(foes.find_place(trials, reach - 1) + 1)
    for places in hurt:
        worse = worst & trials.take(places)
        worst = worse | worst * (count_places(worse) == 0)
    return count_places(standing & foes.ranks.make_set_before(foes.ranks.find_nth(worst, 0)))
