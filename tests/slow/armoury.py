"""The weapons of close combat, by game. A name that both have means that of the fight's game."""


def melee(damage, **more):
    return {"kind": "melee", "damage": damage} | more


def blast(bands, damage, **more):
    return {"kind": "blast", "bands": bands, "damage": damage} | more


D6 = {
    "fists": melee("STR", difficulty=5, unarmed=True),
    "knife": melee("STR+1D", difficulty=5, most_damage="6D"),
    "club": melee("STR+1D", difficulty=5),
    "vibroblade": melee("STR+3D", difficulty=15, most_damage="6D+2"),
    "vibro-ax": melee("STR+3D+1", difficulty=15, most_damage="7D"),
    "force pike": melee("STR+2D", difficulty=15),
    "lightsaber": melee("5D", difficulty=20, physical=False),
    "fragmentation grenade": blast("7/20/40", "5D/4D/3D/2D", blast="2/4/6/10"),
    "stun grenade": blast("7/20/40", "6D/5D/3D/2D", blast="2/4/6/8", stun=True, physical=False),
    "thermal detonator": blast("4/7/12", "10D/8D/5D/2D", blast="2/8/12/20", physical=False),
    "bowcaster": {"damage": "4D", "bands": "10/30/50", "magazine": 6, "automatic": False},
}
SAVAGE = {
    "fists": melee("Str", unarmed=True),
    "knife": melee("Str+d4"),
    "spear": melee("Str+d6"),
    "hand axe": melee("Str+d6"),
    "sword": melee("Str+d8"),
    "fragmentation grenade": blast("9.15/18.3/36.6", "3d6", catches=3),
}
