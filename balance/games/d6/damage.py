"""The hits of a D6 attack on one target: damage against resistance, one hit after another."""

from balance.dice.codes import DieCode, is_zero
from balance.engine.per_trial import anywhere, both, bounds, either, larger, row, where
from balance.games.d6 import story
from balance.games.d6.dice import roll
from balance.games.d6.fighter import D6Fighter
from balance.games.d6.rule import Fire, Rule, checked_bonus
from balance.games.d6.scenario import D6Scenario


def deal_damage(
    whole_shooter: D6Fighter, targets: list[D6Fighter], rank: int, scenario: D6Scenario, rule: Rule, fire: Fire
) -> None:
    whole, hits = whole_shooter.turn, row(fire.hits, rank)
    if not anywhere(fire.hit[rank]):
        return
    weapon = _first_hits(targets, scenario, fire) if fire.shared_damage else _against(targets[rank], scenario)
    for nth in range(1, bounds(hits)[1] + 1):
        turn, hit = whole.around(both(fire.hit[rank], hits >= nth))
        if not len(turn):
            continue
        shooter, target, again = whole_shooter.during(turn), targets[rank].during(turn), (nth,) if nth > 1 else ()
        bonus = turn.share(whole, row(checked_bonus(rule, fire, nth), rank))
        code = scenario.settled(turn.share(whole, weapon) + bonus)
        damage = roll(turn, ("damage", 0 if fire.shared_damage else rank, *again), code, scenario.damage_wild_die)
        resisted_on, resistance = target.resist(scenario, ("resistance", rank, *again), damage, hit)
        result = target.suffer(scenario, damage, resistance, hit, shooter)
        shooter.scores("hits", hit)
        shooter.scores("damage", where(hit, damage))
        shooter.scores("net_damage", where(hit, larger(damage - resistance, 0)))
        shooter.scores("bonus", 0 if is_zero(pips := bonus.in_pips) else where(hit, pips))
        target.report(story.damage, target, scenario, code, damage, resisted_on, resistance, result)


def _against(target: D6Fighter, scenario: D6Scenario) -> DieCode:
    return scenario.damage_against(target.own("scale_dice"), target.own("hightech_armour"))


def _first_hits(targets: list[D6Fighter], scenario: D6Scenario, fire: Fire) -> DieCode:
    """A damage roll that all the targets share is the first hit's."""
    code = _against(targets[-1], scenario)
    for rank in reversed(range(len(targets) - 1)):
        code = either(fire.hit[rank], _against(targets[rank], scenario), code)
    return code
