"""Keys of D6 that change nothing unless the study says something else too."""

from collections.abc import Callable

from balance.engine.encounter import Encounter
from balance.engine.keys import MELEE
from balance.engine.rule import BuiltInRule
from balance.games.common.game import Need
from balance.games.d6.character import D6Character
from balance.games.d6.firearms import Stepped
from balance.games.d6.keys import D6Settings


def _need(is_met: Callable[[D6Settings, D6Character], object], words: str) -> Need:
    """One that either side's rulings may meet."""

    def is_met_in(encounter: Encounter, his: D6Character) -> bool:
        every = (spec.settings for spec in encounter.sides.values())
        return any(is_met(settings, his) for settings in every if isinstance(settings, D6Settings))

    return Need(is_met_in, words)


def _need_use(*uses: str) -> Need:
    """That somebody's steps are put to one of these uses. A designer's own rule may mean anything by the key."""

    def is_met(encounter: Encounter, _: D6Character) -> bool:
        rules = (rule for his in encounter.characters for rule in his.rules)
        return any(
            rule.use in uses if isinstance(rule, Stepped) else not isinstance(rule, BuiltInRule) for rule in rules
        )

    return Need(is_met, " or ".join(f'use = "{use}"' for use in uses))


def _can_spend(settings: D6Settings, his: D6Character) -> bool:
    dodge = his.body.spends_on("dodge") and not settings.dodging.static
    resistance = his.body.spends_on("resistance") and settings.resistance == "rolled"
    return not his.body.character_points or his.body.spends_on("attack") or dodge or resistance


def _engages_several(encounter: Encounter, _: D6Character) -> bool:
    return any(rule.count_most_targets(2) > 1 for his in encounter.characters for rule in his.rules)


NEEDS = {
    "body_points": _need(lambda settings, his: settings.harm == "body-points", 'harm = "body-points"'),
    "damage_chart": _need(lambda settings, his: settings.harm == "chart", 'harm = "chart"'),
    "tie_stuns": _need(lambda settings, his: settings.harm == "chart" or his.body.vehicle, 'harm = "chart"'),
    "stacking": _need(lambda settings, his: settings.harm != "body-points", "a `harm` other than body-points"),
    "band_number": _need(lambda settings, his: not settings.dodging.top_numbers, 'defence = "star-wars" or "added"'),
    "dodge_costs_action": _need(
        lambda settings, his: (his.body.dodge or his.body.parry) and not settings.dodging.static,
        "a `dodge` that is rolled, and a static one is free",
    ),
    "dodge_mode": _need(lambda settings, his: his.body.dodge or his.body.parry or settings.dodging.static, "a `dodge`"),
    "parry": Need(
        lambda fight, his: MELEE in fight.kinds or his.body.parries_shots, "a melee weapon to parry, or `parries_shots`"
    ),
    "parries_shots": _need(lambda settings, his: his.body.parry or settings.dodging.static, "a `parry`"),
    "move": Need(lambda _, his: bool(his.list_hands(MELEE)), "a melee weapon to close in with"),
    "strength_damage": Need(lambda fight, _: MELEE in fight.kinds, "a melee weapon"),
    "perception": _need(lambda settings, his: settings.initiative == "perception", 'initiative = "perception"'),
    "physical_armour": Need(
        lambda fight, _: any(vars(each)["physical"] for his in fight.characters for each in his.weapons),
        "a weapon that is `physical`",
    ),
    "stun_setting": _need(lambda settings, his: his.conduct.play == "best", 'play = "best"'),
    "range_mod": _need(lambda settings, his: settings.distance is not None, "a `distance`"),
    "character_points": _need(_can_spend, 'a roll that is made, such as spend_on = "attack"'),
    "spend_on": _need(lambda settings, his: his.body.character_points, "`character_points` to spend"),
    "spend_below": _need(lambda settings, his: his.body.character_points, "`character_points` to spend"),
    "intimidation": _need_use("suppress"),
    "willpower": _need_use("suppress"),
    "strafe_width": _need_use("strafe"),
    "strafe_damage": _need_use("strafe"),
    "burst_harder": _need_use("strafe", "suppress"),
    "spacing": Need(_engages_several, "an attack that sweeps along the row"),
}
