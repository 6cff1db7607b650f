"""What both games share: two sides, their guns, and whose turn it is."""

import math
import random
from collections import Counter
from types import SimpleNamespace

DEFAULTS = {
    "targets": 1,
    "layout": None,
    "magazine": math.inf,
    "loaded": None,
    "spare_magazines": math.inf,
    "rounds": 1,
    "initiative": "random",
}


class Fighter:
    """Somebody in the row. A game adds `down` and `act`."""

    def __init__(self, side, space):
        self.side = side
        self.space = space
        self.rng = side.rng
        self.fire = side.fire
        self.body = side.body
        self.tally = side.tally
        self.dry = False
        if self.fire:
            self.loaded = self.fire.magazine if self.fire.loaded is None else self.fire.loaded
            self.spares = self.fire.spare_magazines

    def start_round(self):
        pass

    def start_turn(self):
        pass

    def reload(self):
        if self.spares == 0:
            self.run_dry()
        else:
            self.spares -= 1
            self.loaded = self.fire.magazine
            self.tally["reloads"] += 1

    def spend(self, shots, least):
        """Fire `shots`, or all that is left. `least` is what it takes to attack again."""
        shots = min(shots, self.loaded)
        self.loaded -= shots
        self.tally["ammo"] += shots
        if self.loaded < least and self.spares == 0:
            self.run_dry()
        return shots

    def run_dry(self):
        self.dry = True
        self.tally["p_dry"] = 1


class Side:
    """A row of fighters. Their own keys say how they `fire`; the enemy's keys describe their `body`."""

    def __init__(self, kind, fire, body, rng):
        self.fire = fire
        self.body = body
        self.rng = rng
        self.actions = getattr(fire, "actions", 1)
        self.tally = Counter()
        layout = (body.layout or "X" * body.targets) if body else "X"
        self.fighters = [kind(self, space) for space, mark in enumerate(layout) if mark == "X"]

    def standing(self):
        return [fighter for fighter in self.fighters if not fighter.down]

    def take_action(self, action, enemy):
        for fighter in self.standing():
            if not enemy.standing():
                return
            if action == 0:
                fighter.start_turn()
            if action < self.actions:
                fighter.act(enemy)

    def metrics(self, enemy, names):
        downs = sum(fighter.down for fighter in enemy.fighters)
        return {name: self.tally[name] for name in ("hits", "damage", "ammo", "reloads", "p_dry", *names)} | {
            "p_hit": self.tally["hits"] > 0,
            "p_down": downs > 0,
            "p_wipe": downs == len(enemy.fighters),
            "downs": downs,
            "attacks_denied": enemy.tally["attacks_lost"],
        }


def play_round(ours, theirs):
    for fighter in ours.fighters + theirs.fighters:
        fighter.start_round()
    initiative = ours.fire.initiative if theirs.fire else "shooter"
    if initiative == "random":
        initiative = ours.rng.choice(["shooter", "targets"])
    first, second = (ours, theirs) if initiative == "shooter" else (theirs, ours)
    for action in range(max(ours.actions, theirs.actions)):
        first.take_action(action, second)
        second.take_action(action, first)


def fight(kind, fire, return_fire, rng):
    """The metrics of one trial."""
    ours = Side(kind, fire, return_fire, rng)
    theirs = Side(kind, return_fire, fire, rng)
    rounds = 0
    while rounds < fire.rounds and ours.standing() and theirs.standing():
        play_round(ours, theirs)
        rounds += 1
    won, lost = not theirs.standing(), not ours.standing()
    metrics = ours.metrics(theirs, kind.METRICS)
    metrics |= {"p_win": won, "p_loss": lost, "p_draw": not won and not lost, "rounds_fought": rounds}
    if return_fire:
        metrics |= {f"return_fire.{name}": value for name, value in theirs.metrics(ours, kind.METRICS).items()}
    return metrics


def fights(kind, read, inherited, keys, trials, seed):
    """The metrics of each trial. `read` fills in one side's keys; return fire takes the `inherited` ones from ours."""
    fire = SimpleNamespace(**read(keys))
    return_fire = None
    if "return_fire" in keys:
        return_fire = SimpleNamespace(
            **read({key: keys[key] for key in inherited if key in keys} | keys["return_fire"])
        )
    rng = random.Random(seed)
    for _ in range(trials):
        yield fight(kind, fire, return_fire, rng)
