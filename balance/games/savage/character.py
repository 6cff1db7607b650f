"""A Savage Worlds character."""

from balance.games.common.guns import GunCharacter
from balance.games.savage.keys import SavageBody, SavageWeapon


class SavageCharacter(GunCharacter):
    body: SavageBody
    weapon: SavageWeapon
