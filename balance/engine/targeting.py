"""Whom to shoot: a rank among the enemies who stand, where 0 is the first."""

from balance.dice.codes import PerTrial
from balance.dice.sampler import EVEN_ODDS
from balance.engine.fighter import Fighter
from balance.engine.per_trial import either, round_again, smaller
from balance.engine.ranks import size_of


def within_reach(shooter: Fighter) -> PerTrial:
    foes = shooter.side.foes
    return smaller(foes.standing(shooter.turn), shooter.character.reach or foes.count)


def rank_of_target(shooter: Fighter, targeting: str | range) -> PerTrial:
    if targeting == "first" or shooter.side.foes.count == 1 or shooter.character.reach == 1:
        return 0
    if targeting == "most-hurt":
        return _most_hurt(shooter)
    choice = within_reach(shooter)
    if targeting == "spread":
        return round_again(shooter.side.standing_before(shooter.turn, shooter.place, who_fire=True), choice)
    anybody = shooter.turn.roll(("target",), EVEN_ODDS, choice - 1)
    if isinstance(targeting, str):
        return anybody
    first, past = (shooter.side.foes.standing_before(shooter.turn, end) for end in (targeting.start, targeting.stop))
    return either(first < smaller(past, choice), first, anybody)


def _most_hurt(shooter: Fighter) -> PerTrial:
    """The first of equals."""
    foes, turn, reach = shooter.side.foes, shooter.turn, shooter.character.reach
    if not (hurt := shooter.hurt_foes()):
        return 0
    worst = standing = foes.who_stand(turn)
    if reach and reach < foes.count:
        worst = standing & foes.ranks.before(foes.place_of(turn, reach - 1) + 1)
    for places in hurt:
        worse = worst & turn.of_all(places)
        worst = worse | worst * (size_of(worse) == 0)
    return size_of(standing & foes.ranks.before(foes.ranks.nth(worst, 0)))
