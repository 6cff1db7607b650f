"""Two sides, whose turn it is, and what came of it."""

from collections import Counter, defaultdict
from statistics import fmean

from .initiative import ORDERS


class Side:
    def __init__(self, kind, people, fight):
        self.fight = fight
        self.kind = kind
        self.tally = Counter()
        self.fallen = []
        self.fighters = [kind(person, self) for person in people]

    def standing(self):
        return [fighter for fighter in self.fighters if not fighter.down]

    def kinds_of_weapon(self):
        """Those of all who fire, standing or fallen."""
        return {weapon.kind for each in self.fighters if each.own.fires for weapon in each.weapons.values()}

    def advance(self):
        stays_put = all(fighter.cowed_this_round for fighter in self.standing())
        return 0 if stays_put else self.fighters[0].own.advance

    def metrics(self):
        downs, kills = (sum(each.tally[total] for each in self.fighters) for total in ("downs", "kills"))
        return {
            name: self.tally[name] for name in ("hits", "damage", "reloads", "attacks_denied", *self.kind.METRICS)
        } | {
            "p_hit": self.tally["hits"] > 0,
            "p_down": downs > 0,
            "p_wipe": not self.enemy.standing(),
            "p_kill": kills > 0,
            "downs": downs,
            "kills": kills,
            "ammo": sum(fighter.tally["ammo"] for fighter in self.fighters),
            "p_dry": any(fighter.dry for fighter in self.fighters),
            "p_any_fallen": bool(self.fallen),
            "p_death": any(fighter.dying for fighter in self.fighters),
        }

    def metrics_by_name(self):
        groups = defaultdict(list)
        for fighter in self.fighters:
            groups[fighter.name].append(fighter)
        for name, group in groups.items():
            yield f"{name}.p_fallen", fmean([each.down for each in group])
            yield f"{name}.p_killed", fmean([each.killed for each in group])
            yield f"{name}.p_dying", fmean([each.dying for each in group])
            yield f"{name}.p_first_fallen", bool(self.fallen) and self.fallen[0] in group
            for total in ("downs", "ammo", "points_spent", "thrown"):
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
        everybody = self.party.fighters + self.enemy.fighters
        self.kinds_of_weapon = {weapon.kind for each in everybody for weapon in each.weapons.values()}
        self.place(self.party, 0, 1)
        self.place(self.enemy, self.distance or 0, -1)
        self.any_melee = any(each.in_melee() for each in everybody)

    def place(self, side, metres, forward):
        """Positions are whole centimetres."""
        for fighter in side.fighters:
            fighter.position = round(100 * metres) + forward * round(100 * fighter.own.ahead)

    def both_stand(self):
        return bool(self.party.standing() and self.enemy.standing())

    def play(self):
        while self.round < self.rounds and self.both_stand() and not self.contact:
            self.round += 1
            self.play_round()
            self.close_in()
        return self.metrics()

    def play_round(self):
        everybody = self.party.standing() + self.enemy.standing()
        for fighter in everybody:
            fighter.start_round()
        order = ORDERS[self.initiative](self)
        for fighter in everybody:
            fighter.declare()
        for fighter in everybody:
            fighter.settle_dodge()
        for fighter in [each for each in everybody if each.declines_to_dodge()]:  # They decide at once.
            fighter.dodge_mode = "never"
        if self.sustained and self.round == self.rounds:  # Sustained fire ends with the last attack.
            order = self.party.standing()
        for turn in range(max(fighter.turns() for fighter in everybody)):
            for fighter in order:
                if self.both_stand() and not fighter.down and not fighter.is_surprised():
                    fighter.take_turn(turn)

    def close_in(self):
        if self.both_stand() and (metres := self.party.advance() + self.enemy.advance()):
            self.distance -= metres
            self.contact = self.distance <= 0
            self.place(self.enemy, self.distance, -1)

    def metrics(self):
        we_stand, they_stand = bool(self.party.standing()), bool(self.enemy.standing())
        metrics = self.party.metrics() | {
            "p_win": we_stand and not they_stand,
            "p_loss": they_stand and not we_stand,
            "p_draw": we_stand == they_stand,
            "p_melee": self.any_melee,
            "rounds_fought": self.round,
            "p_contact": self.contact,
            "arrivals": len(self.enemy.standing()) if self.contact else 0,
        }
        metrics |= {f"return_fire.{name}": value for name, value in self.enemy.metrics().items()}
        if self.named:
            metrics |= {f"party.{name}": value for name, value in self.party.metrics_by_name()}
            metrics |= {f"enemy.{name}": value for name, value in self.enemy.metrics_by_name()}
        return metrics
