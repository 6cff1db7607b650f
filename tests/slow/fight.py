"""Two sides, whose turn it is, and what came of it."""

from collections import Counter, defaultdict
from statistics import fmean


class Side:
    def __init__(self, kind, people, fight):
        self.fight = fight
        self.kind = kind
        self.tally = Counter()
        self.fallen = []
        self.fighters = [kind(person, self) for person in people]

    def standing(self):
        return [fighter for fighter in self.fighters if not fighter.down]

    def take_turns(self, turn):
        for fighter in self.standing():
            if self.enemy.standing():
                fighter.take_turn(turn)

    def advance(self):
        stays_put = all(fighter.cowed_this_round for fighter in self.standing())
        return 0 if stays_put else self.fighters[0].own.advance

    def metrics(self):
        kills = sum(fighter.killed for fighter in self.enemy.fighters)
        return {
            name: self.tally[name] for name in ("hits", "damage", "reloads", "attacks_denied", *self.kind.METRICS)
        } | {
            "p_hit": self.tally["hits"] > 0,
            "p_down": len(self.enemy.fallen) > 0,
            "p_wipe": not self.enemy.standing(),
            "p_kill": kills > 0,
            "downs": len(self.enemy.fallen),
            "kills": kills,
            "ammo": sum(fighter.tally["ammo"] for fighter in self.fighters),
            "p_dry": any(fighter.dry for fighter in self.fighters),
        }

    def metrics_by_name(self):
        groups = defaultdict(list)
        for fighter in self.fighters:
            groups[fighter.name].append(fighter)
        for name, group in groups.items():
            yield f"{name}.p_fallen", fmean([each.down for each in group])
            yield f"{name}.p_killed", fmean([each.killed for each in group])
            yield f"{name}.p_first_fallen", bool(self.fallen) and self.fallen[0] in group
            for total in ("downs", "ammo", "points_spent"):
                yield f"{name}.{total}", sum(each.tally[total] for each in group)


class Fight:
    def __init__(self, kind, party, enemy, rng):
        self.rng = rng
        self.named = bool(party[0].name)
        self.sustained = not any(person.keys.fires for person in enemy)
        self.rounds, self.distance = party[0].keys.rounds, party[0].keys.distance
        self.initiative = "shooter" if self.sustained else party[0].keys.initiative
        self.party, self.enemy = Side(kind, party, self), Side(kind, enemy, self)
        self.party.enemy, self.enemy.enemy = self.enemy, self.party
        self.round = 0
        self.contact = False

    def both_stand(self):
        return bool(self.party.standing() and self.enemy.standing())

    def play(self):
        while self.round < self.rounds and self.both_stand() and not self.contact:
            self.round += 1
            self.play_round()
            self.close_in()
        return self.metrics()

    def play_round(self):
        sides = {"shooter": self.party, "targets": self.enemy}
        self.first = sides.get(self.initiative) or self.rng.choice([self.party, self.enemy])
        everybody = self.party.standing() + self.enemy.standing()
        for fighter in everybody:
            fighter.start_round()
        for fighter in everybody:
            fighter.declare()
        for fighter in everybody:
            fighter.settle_dodge()
        for fighter in [each for each in everybody if each.declines_to_dodge()]:  # They decide at once.
            fighter.dodge.mode = "never"
        for turn in range(max(fighter.turns() for fighter in everybody)):
            self.first.take_turns(turn)
            if not (self.sustained and self.round == self.rounds):  # Sustained fire ends with the last attack.
                self.first.enemy.take_turns(turn)

    def close_in(self):
        if self.both_stand() and (metres := self.party.advance() + self.enemy.advance()):
            self.distance -= metres
            self.contact = self.distance <= 0

    def metrics(self):
        metrics = self.party.metrics() | {
            "p_win": not self.enemy.standing(),
            "p_loss": not self.party.standing(),
            "p_draw": self.both_stand(),
            "rounds_fought": self.round,
            "p_contact": self.contact,
            "arrivals": len(self.enemy.standing()) if self.contact else 0,
        }
        metrics |= {f"return_fire.{name}": value for name, value in self.enemy.metrics().items()}
        if self.named:
            metrics |= {f"party.{name}": value for name, value in self.party.metrics_by_name()}
            metrics |= {f"enemy.{name}": value for name, value in self.enemy.metrics_by_name()}
        return metrics
