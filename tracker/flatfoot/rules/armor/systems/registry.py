"""The list of armor systems."""

from flatfoot.rules.armor.systems.armor_class import ArmorClass
from flatfoot.rules.armor.systems.damage_save import DamageSave
from flatfoot.rules.armor.systems.dodge_and_bypass import Bypass
from flatfoot.rules.armor.systems.penetration import Penetration
from flatfoot.rules.armor.systems.scaling_dr import Scaling
from flatfoot.rules.armor.systems.soak import Soak
from flatfoot.rules.ruleset import RuleSet

SYSTEMS = {s.key: s for s in (ArmorClass(), Scaling(), Soak(), DamageSave(), Bypass(), Penetration())}


def system_of(rules: RuleSet) -> ArmorClass:
    return SYSTEMS[rules.system]
