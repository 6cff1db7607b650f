"""Small D6 fights solved exactly, backwards from the last round. There is no Wild Die, and every hit fells."""

from functools import cache

import numpy as np

DEADLY = {"damage": "20D", "strength": "1D", "wild_die": "off"}


@cache
def totals(dice):
    chances = np.ones(1)
    for _ in range(dice):
        chances = np.convolve(chances, [0] + [1 / 6] * 6)
    return chances


def at_least(dice, number):
    return totals(dice)[max(number, 0) :].sum()


def attack(line, dice, number, standing):
    """The shots that it takes, and the chance of felling each number of targets."""
    if line["rule"] == "sweep":
        reached = [1, *(at_least(dice, number + 5 * rank) for rank in range(1, standing + 1)), 0]
        return 3 * standing, dict(enumerate(-np.diff(reached)))
    shots = line.get("shots", 1)
    hit = at_least(dice + shots // 3, number)
    return shots, {0: 1 - hit, 1: hit}


def best_and_best_single(solve, menu):
    return solve(menu), max(solve([line], only=True) for line in menu)


def sustained_fire(menu, *, skill, difficulty, targets, rounds, magazine, spare_magazines, play_for):
    def solve(lines, only=False):
        @cache
        def worth(left, standing, loaded, spares, aimed):
            if not (left and standing):
                return targets - standing if play_for == "downs" else float(not standing)

            def fire(line, actions, bonus, standing, loaded, spares):
                if not (actions and standing):
                    return worth(left - 1, standing, loaded, spares, False)
                shots, felled = attack(line, skill + bonus + 1 - line.get("actions", 1), difficulty, standing)
                if shots <= loaded:
                    after = (fire(line, actions - 1, 0, standing - each, loaded - shots, spares) for each in felled)
                    return np.dot(list(felled.values()), list(after))
                reloads = spares and loaded < magazine
                return fire(line, actions - 1, bonus, standing, magazine if reloads else loaded, spares - bool(reloads))

            open_to_him = []
            for line in lines:
                if line.get("do") == "aim" and not aimed:
                    open_to_him.append(worth(left - 1, standing, loaded, spares, True))
                elif line.get("do") == "reload" and spares and loaded < magazine:
                    open_to_him.append(worth(left - 1, standing, magazine, spares - 1, False))
                elif "rule" in line and attack(line, 1, 1, standing)[0] <= loaded:
                    open_to_him.append(fire(line, line.get("actions", 1), aimed, standing, loaded, spares))
            if not (only and open_to_him):
                open_to_him.append(fire({"rule": "single"}, 1, aimed, standing, loaded, spares))
            return max(open_to_him)

        return worth(rounds, targets, magazine, spare_magazines, False)

    return best_and_best_single(solve, menu)


def duel(menu, *, skill, dodge, their_skill, difficulty, rounds, magazine):
    """One against one who fires single shots and never dodges. Our own way is that too."""

    def hits_us(mode):
        if mode == "never":
            return at_least(their_skill, difficulty)
        rolls = totals(dodge if mode == "full" else dodge - 1)
        return sum(
            each * at_least(their_skill, roll + difficulty * (mode == "full")) for roll, each in enumerate(rolls)
        )

    def solve(lines, only=False):
        @cache
        def worth(left, loaded, aimed):
            return (choose(left, loaded, aimed, True) + choose(left, loaded, aimed, False)) / 2 if left else 0

        def choose(left, loaded, aimed, first):
            def fire(line):
                mode = line.get("dodge_mode", "never")
                shots, felled = attack(line, skill + aimed - (mode == "reaction"), difficulty, 1)
                lives = 1 - hits_us(mode)
                return felled[1] * (1 if first else lives) + felled[0] * lives * worth(left - 1, loaded - shots, False)

            open_to_him = []
            for line in lines if loaded else ():
                if line.get("do") == "aim" and not aimed:
                    open_to_him.append((1 - hits_us("never")) * worth(left - 1, loaded, True))
                elif line.get("do") == "full-dodge":
                    open_to_him.append((1 - hits_us("full")) * worth(left - 1, loaded, False))
                elif "rule" in line and line.get("shots", 1) <= loaded:
                    open_to_him.append(fire(line))
            if not (only and open_to_him):
                open_to_him.append(fire({"rule": "single"}) if loaded else 0)
            return max(open_to_him)

        return worth(rounds, magazine, False)

    return best_and_best_single(solve, menu)
