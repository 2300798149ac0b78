"""The shorthand that is typed straight into hit points: 7, 7f, 19 11, 7,9, -7, +5, =20, t5."""

import re
from string import ascii_lowercase

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.commands.damage_syntax import hits
from flatfoot.commands.words import Incomplete
from flatfoot.fight.combat.attack_commands import DealDamage, build_attack, check_hit_count
from flatfoot.fight.command import Command, Together
from flatfoot.fight.damage.dying import SetHp
from flatfoot.fight.damage.healing import GiveTempHp, Heal
from flatfoot.fight.facts.parse_values import whole
from flatfoot.fight.rolls import PASS, Roll
from flatfoot.fight.roster.edit_combatants import EditCombatant
from flatfoot.fight.state import Fight
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.attack import NO_OPTIONS, AttackOptions, default_attack
from flatfoot.rules.combat.damage_resolution import DamageResolution, damage_rolls_of
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Action
from flatfoot.rules.damage import ENERGY, UNTYPED, WEAPON_TYPES, DamagePart, parse_damage
from flatfoot.rules.damage_roll import Damage
from flatfoot.rules.dice import MAX_NUMBER, die, parse_dice
from flatfoot.rules.features.common_rules import regeneration_in
from flatfoot.rules.hit_points import max_hp
from flatfoot.rules.refusal import Refusal, unknown

_TOTAL = re.compile(r"(\d{1,3}) +(?=$|d?\d)")
_ONE_TOTAL = "A called total is for one attack on one target."


class DamageKind(Struct, frozen=True):
    """A kind of damage, and the letter that stands for it after a number."""

    key: str
    label: str
    type: str = ""  # empty is the attacker's own
    flags: frozenset[str] = frozenset()


WEAPON = DamageKind("w", "weapon")
KINDS = (
    WEAPON,
    DamageKind("m", "magic", flags=frozenset(["magic"])),
    DamageKind("v", "silvered", flags=frozenset(["silvered"])),
    DamageKind("g", "adamantine", flags=frozenset(["adamantine"])),
    *(DamageKind(name[0], name, name) for name in WEAPON_TYPES),
    *(DamageKind(key, name, name, frozenset(["spell"])) for key, name in zip("acfelnoyrt", ENERGY, strict=True)),
    DamageKind("x", "no attack roll", flags=frozenset(["direct"])),
)


class UsualKinds:
    """The kind of damage that each attacker last chose, which its bare numbers then mean."""

    def __init__(self) -> None:
        self._chosen: dict[tuple[int, str], DamageKind] = {}

    def of(self, attacker: Combatant | None) -> DamageKind:
        return self._chosen.get((attacker.id, attacker.creature.name), WEAPON) if attacker else WEAPON

    def remember(self, attacker: Combatant | None, kind: DamageKind) -> None:
        if attacker:
            self._chosen[attacker.id, attacker.creature.name] = kind


def attacker_of(fight: Fight, targets: tuple[int, ...]) -> Combatant | None:
    """Return whose hit a number typed on these rows is: the acting combatant's, unless it is one of them."""
    return None if fight.turn in targets else fight.actor


def parse_shorthand(
    text: str, fight: Fight, targets: tuple[int, ...], usual: DamageKind = WEAPON, options: AttackOptions = NO_OPTIONS
) -> Command:
    text = text.lstrip().replace("−", "-").lower()
    sign, rest = text[:1], text[1:].strip()
    if sign in ("", "+", "-", "=", "t") and not rest:
        raise Incomplete("7 is a hit, 19 11 a total and its damage, -7 an exact loss, +5 healing, =20 the new number.")
    if sign == "+":
        return Heal(targets, parse_dice(rest))
    if sign == "t":
        return GiveTempHp(targets, parse_dice(rest))
    if sign == "-":
        return DealDamage(targets, hits(rest), frozenset(["exact"]))
    if sign == "=":
        number = whole("Hit points", rest, 0, MAX_NUMBER)
        unstated = [who for who in targets if number and max_hp(fight.combatants[who], fight.rules) is None]
        scale = system_of(fight.rules).scale
        maxima = (EditCombatant(who, (("hp", str((number + fight.combatants[who].lost) * scale)),)) for who in unstated)
        return Together((*maxima, SetHp(targets, number)))
    return _hits(text, fight, targets, usual, options)


def kind_in(text: str) -> DamageKind | None:
    """The kind that the letters after the first hit stand for: its key, or a start of its name."""
    letters = split_kind(text.partition(",")[0])[1]
    if not letters:
        return None
    found = [k for k in KINDS if k.key == letters] or [k for k in KINDS if k.label.startswith(letters)]
    if not found:
        raise unknown("kind of damage", letters, [kind.label for kind in KINDS])
    return found[0]


def split_kind(text: str) -> tuple[str, str]:
    amount = text.lower().rstrip("! ")
    letters = amount[len(amount.rstrip(ascii_lowercase)) :]
    if letters in ("d", "k", "kh", "kl"):
        return amount, ""
    return amount.removesuffix(letters).rstrip(), letters


def without_kinds(text: str) -> str:
    return ",".join(split_kind(hit)[0] + "!" * _is_crit(hit) for hit in text.split(","))


def kinds_that_matter(fight: Fight, targets: tuple[int, ...]) -> list[DamageKind]:
    """Those that some target takes differently from the attacker's own hit, if there are any. Fire stands for all
    energy that it has no answer to."""
    found, attacker = {WEAPON: None}, attacker_of(fight, targets)
    for who in {id(fight.combatants[who].creature): who for who in targets}.values():
        takes = {kind: _takes(kind, attacker, fight.combatants[who], fight) for kind in KINDS}
        plain = [kind for kind in KINDS if kind.type in ENERGY and not any(takes[kind][:2])]
        spare = {*plain} - {min(plain, key=lambda kind: kind.type != "fire", default=WEAPON)}
        found |= dict.fromkeys(kind for kind in KINDS if takes[kind] != takes[WEAPON] and kind not in spare)
    return [kind for kind in KINDS if kind in found] if len(found) > 1 else []


def type_of(kind: DamageKind, attacker: Combatant | None) -> str:
    """Return the damage type of a hit that is not the attacker's first attack. It borrows only a weapon's type."""
    own = _first_type(default_attack(attacker))
    return kind.type or (own if own in WEAPON_TYPES else UNTYPED)


def _first_type(action: Action | None) -> str:
    parts = parse_damage(action.attack.damage) if action and action.attack else ()
    return parts[0].type if parts else UNTYPED


def _action_for(kind: DamageKind, attacker: Combatant | None) -> Action | None:
    """Return the attacker's first attack, unless the kind says that the hit is something else."""
    action = default_attack(attacker)
    return action if kind.type in ("", _first_type(action)) and "direct" not in kind.flags else None


def _takes(kind: DamageKind, attacker: Combatant | None, target: Combatant, fight: Fight) -> tuple[object, ...]:
    """Return all that decides how the target takes this kind, its resistances and regeneration first."""
    action = _action_for(kind, attacker)
    part = DamagePart(die(6), _first_type(action) if action else type_of(kind, attacker))
    blow = Damage((part,), kind.flags | action.forms if action else kind.flags)
    impact = DamageResolution(blow, damage_rolls_of(blow, fight.rules), target, fight.rules)
    armored = part.physical and (impact.armor_reduction.dice.highest > 0 or impact.dr > 0)
    armor = (impact.armor_reduction, impact.dr) if armored else None
    stops_regeneration = any(part.type in regeneration_in(trait.rules).stopped_by for trait in target.creature.actions)
    return impact.responses[part.type], stops_regeneration, armor, impact.divisor


def _is_crit(hit: str) -> bool:
    return hit.rstrip().endswith("!")


def _hits(text: str, fight: Fight, targets: tuple[int, ...], usual: DamageKind, options: AttackOptions) -> Command:
    """Parse several hits, each with its own letter. The ticked extras go to the first."""
    if "," not in text:
        return _hit(text, fight, targets, kind_in(text) or usual, options)
    if _TOTAL.match(text):
        raise Refusal(_ONE_TOTAL)
    check_hit_count(len(hits(without_kinds(text).replace("!", ""))) * len(targets))
    commands = []
    for hit in text.split(","):
        commands.append(_hit(hit.strip(), fight, targets, kind_in(hit) or usual, options))
        options = replace(options, extras=())
    return Together(tuple(commands))


def _hit(text: str, fight: Fight, targets: tuple[int, ...], kind: DamageKind, options: AttackOptions) -> Command:
    attacker = attacker_of(fight, targets)
    action = _action_for(kind, attacker)
    if not attacker:
        options = NO_OPTIONS  # they were ticked for the acting combatant's attack
    flags = options.flags if action and kind.type else options.flags | kind.flags
    if _is_crit(text):
        flags |= {"crit"}
    called = PASS
    if total := _TOTAL.match(text):
        called = Roll(total=int(total[1]))
        text = text[total.end() :]
    amount = split_kind(text)[0]
    damage_type = _first_type(action) if action else type_of(kind, attacker)
    given = hits(f"{amount} {damage_type}") if amount else ("",)
    alone = len(targets) == 1 and "direct" not in flags
    if not alone and total:
        raise Refusal(_ONE_TOTAL)
    if alone and (total or attacker):
        options = replace(options, flags=flags)
        return build_attack(attacker, targets[0], action, fight.rules, options, called=called, given=given[0])
    if action:
        flags |= action.forms if fight.rules.touch else action.forms - {"touch"}
    signer = attacker.id if attacker and "direct" not in flags else None
    return DealDamage(targets, given, flags, signer, from_actor=attacker is not None)
