"""The words that a user's rule may not take as its name or a key.

The lists are closed. Some program may use any other word already, so there the user's meaning wins over ours.
"""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


REFUSED_NAMES = _words(
    "burst concentrated high-damage-dice high-damage-dice-flat high-damage-pips rapid-fire saturation single spray "
    "standard sweep "
)
_IN_BOTH = _words(
    "aim armour ax bands baseline damage diff diff_high diff_low distance executor fire format help high initiative "
    "layout loaded low magazine metric name note part precision range return_fire round rounds rule seed skill "
    "spare_magazines table targets title trials unavailable value variant weapon weapons workers "
)
_IN_D6 = _words(
    "accuracy_mod actions automatic band_number cover damage_mod difficulty dodge dodge_costs_action dodge_mode "
    "drawn firearm firearm_penalty hightech_armour ladder penalty_lasts pips_carry range_mod range_step reach "
    "separate_gunner single_action strength target_scale tie_stuns weapon_scale wild_die "
)
_IN_SAVAGE = _words("ap leader mounted range_penalty recoil spirit target_spirit target_wild_card toughness wild_card ")
REFUSED_KEYS = {"D6": _IN_BOTH | _IN_D6, "Savage Worlds": _IN_BOTH | _IN_SAVAGE}
