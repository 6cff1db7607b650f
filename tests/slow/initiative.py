"""Who goes first. Each way tells every fighter whether he is `first`, and returns them in the order of their turns."""

from .d6_dice import roll

JOKER = 52 / 54


def by_sides(first):
    order = first.standing() + first.enemy.standing()
    for fighter in order:
        fighter.first = fighter.side is first
    return order


def at_random(fight):
    return by_sides(fight.rng.choice([fight.party, fight.enemy]))


def perception_roll(side):
    codes = {each: each.step("initiative", each.own.perception - each.hurt()) for each in side.standing()}
    roller = max(codes, key=lambda each: codes[each].in_pips())
    return roll(roller.rng, codes[roller], roller.own)


def by_perception(fight):
    ours, theirs = perception_roll(fight.party), perception_roll(fight.enemy)
    return at_random(fight) if ours == theirs else by_sides(fight.party if ours > theirs else fight.enemy)


def deal(side):
    cards = {}
    for fighter in side.standing():
        holder = fighter if fighter.is_wild_card() else fighter.name
        if holder not in cards:
            cards[holder] = max(fighter.rng.random() for _ in range(min(max(fighter.step("cards", 1), 1), 10)))
        fighter.card = cards[holder]
    if max(cards.values()) >= JOKER:
        for fighter in side.standing():
            fighter.points["bennies"] += fighter.is_wild_card()


def by_cards(fight):
    deal(fight.party)
    deal(fight.enemy)
    everybody = fight.party.standing() + fight.enemy.standing()
    for fighter in everybody:
        fighter.first = all(fighter.card > enemy.card for enemy in fighter.enemy.standing())
        fighter.joker = 2 if fighter.card >= JOKER else 0
    return sorted(everybody, key=lambda fighter: -fighter.card)


ORDERS = {
    "shooter": lambda fight: by_sides(fight.party),
    "targets": lambda fight: by_sides(fight.enemy),
    "random": at_random,
    "perception": by_perception,
    "cards": by_cards,
}
