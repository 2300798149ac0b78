"""What an attacker brings to one attack, before any target is considered."""

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Action, Rider
from flatfoot.rules.creatures.gear import Weapon, find_weapon, gear_key
from flatfoot.rules.damage import parse_damage
from flatfoot.rules.features.rule import Rule
from flatfoot.rules.record import Record
from flatfoot.rules.refusal import Refusal

FLAGS = (
    *("adv", "dis", "crit", "touch", "ranged", "spell", "magic", "silvered", "adamantine", "firearm"),
    *("full", "direct", "exact", "called", "near", "alone", "two-hands"),
)
DART = "dart"  # a flag: it is a spell's darts, which never miss
TWO_HANDS = "two-hands"  # a flag: a versatile weapon is held in both
NO_CRIT = "no crit"  # a flag: the GM has ruled that this hit is an ordinary one
ORDINARY = "ordinary"  # a flag: the typed total was rolled as for a plain hit, so a crit's formula is still due


class AttackOptions(Struct, frozen=True):
    """What the GM ticks or types for one attack, besides its action and its rolls."""

    flags: frozenset[str] = frozenset()
    extras: tuple[Rider, ...] = ()
    cover: int = 0
    spend: int | None = None  # the defense points that the target spends


NO_OPTIONS = AttackOptions()


class Attack(Record, frozen=True):
    """One attack as its attacker makes it. Damage is kept as text, as the journal stores it."""

    name: str = ""
    bonus: int | None = None
    known: str = ""  # the action's own damage
    given: str = ""  # damage that was typed instead
    flags: frozenset[str] = frozenset()
    riders: tuple[Rider, ...] = ()
    extras: tuple[Rider, ...] = ()  # those ticked for this hit: sneak attack, smite
    cover: int = 0
    spend: int | None = None  # defense points
    reduced: int = 0  # what its target's reaction takes off the damage
    bare: bool = False  # a hit already decided, whole as given: proficiency and effects change nothing
    harmless: bool = False  # its stat block lists no damage, as for a curse, so none is asked for
    signed: bool = False  # the log names the attacker, though it is bare
    rules: tuple[Rule, ...] = ()  # of its entry or spell
    level: int | None = None  # of its spell
    own_weapon: Weapon | None = None  # if it is one of a rule set's own

    @property
    def weapon(self) -> str:
        """The key of its weapon in the weapon table, or ""."""
        if self.own_weapon:
            return gear_key(self.name)
        found = find_weapon(self.name)
        return found[0] if found else ""

    @property
    def melee(self) -> bool:
        """Whether it is an attack roll that is not ranged. Damage that was only typed in is not known to be."""
        return not self.bare and self.flags.isdisjoint(("ranged", "direct", "exact"))

    @property
    def with_weapon(self) -> bool:
        return "spell" not in self.flags


def attack_of(action: Action) -> Attack:
    """Return the attack that a stat block's action makes."""
    attack = action.attack
    assert attack
    printed = bool(action.text or attack.riders or action.kind == "spell" or any(rule.magic for rule in action.rules))
    harmless = printed and not attack.damage
    made = Attack(action.name, attack.bonus, attack.damage, flags=action.forms, riders=attack.riders, harmless=harmless)
    level = action.slot if action.kind == "spell" else None
    return replace(made, rules=action.rules, level=level, own_weapon=attack.own_weapon)


def default_attack(who: Combatant | None) -> Action | None:
    """Return the attack that a combatant makes when none is named: its first."""
    return next(iter(who.creature.attacks), None) if who else None


def first_attack_of(who: Combatant) -> Attack:
    action = default_attack(who)
    return attack_of(action) if action else Attack()


def direct_damage_of(action: Action, flags: frozenset[str]) -> Attack:
    """Return the action's damage as an attack that needs neither an attack roll nor a save."""
    level = action.slot if action.kind == "spell" else None
    return Attack(given=action.damage, flags=flags | {"direct"}, bare=True, level=level)


def in_one_part(attack: Attack) -> Attack:
    """Return the attack with all its damage dice in one part, so that one called sum can stand for them."""
    parts = parse_damage(attack.given or attack.known)
    rolled = [part for part in parts if part.dice.groups]
    if not rolled:
        raise Refusal("“rolled” needs an attack with known damage dice. Give the total with “for” instead.")
    if len({part.type for part in rolled}) > 1:
        raise Refusal("These dice have several types, so one sum cannot be split. Give each total with “for” instead.")
    dice = rolled[0].dice
    for part in rolled[1:]:
        dice = dice.plus(part.dice)
    fixed = "".join(f" + {part}" for part in parts if not part.dice.groups)
    return replace(attack, known=f"{dice} {rolled[0].type}{fixed}", given="")
