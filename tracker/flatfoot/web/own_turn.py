"""What a phone offers on its character's turn, and the commands that it sends.

Nothing here looks at a target's numbers, so no offer and no refusal can tell of them.
"""

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.fight.combat.attack_commands import actions_of, build_attack
from flatfoot.fight.command import Command
from flatfoot.fight.damage.healing import Heal
from flatfoot.fight.damage.roll_damage import instructions
from flatfoot.fight.effects.limited_uses import is_ready
from flatfoot.fight.public_names import is_on_screen
from flatfoot.fight.rolls import Roll
from flatfoot.fight.spells.casting import as_cast
from flatfoot.fight.state import Fight
from flatfoot.rules.armor.defenses import bonus_text
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.attack import TWO_HANDS, Attack, AttackOptions, attack_of
from flatfoot.rules.combat.attack_roll import attack_roll_for, crit_range_of
from flatfoot.rules.combat.damage_resolution import damage_rolls_of
from flatfoot.rules.combat.listed_damage import listed_damage
from flatfoot.rules.combat.weapon_handling import is_versatile
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Action
from flatfoot.rules.damage import ENERGY, WEAPON_TYPES
from flatfoot.rules.dice import Dice
from flatfoot.rules.ruleset import RuleSet
from flatfoot.session.session import Session
from flatfoot.views.character_sheet import as_known
from flatfoot.web.handles import handle
from flatfoot.web.known_advantage import known_advantages
from flatfoot.web.messages import PhoneRefusal, SendAttack, SendHealing
from flatfoot.web.owed_rolls import natural_faces
from flatfoot.web.secret_bonuses import has_secret_damage, roll_secret, secret_bonus

DAMAGE_TYPES = (*WEAPON_TYPES, *ENERGY)
_ANYONE = Combatant(0)


class Target(Struct, frozen=True):
    id: str
    name: str
    friendly: bool


class Weapon(Struct, frozen=True):
    id: str
    name: str
    numbers: str
    on_a_crit: str  # such as "roll 2d6, add 15"
    takes_total: bool  # otherwise its damage is asked for after a hit, part by part
    advantages: dict[str, int]  # 1 or -1, by target


class Extra(Struct, frozen=True):
    id: str
    name: str


class OwnTurn(Struct, frozen=True):
    id: str
    targets: tuple[Target, ...]
    weapons: tuple[Weapon, ...]
    extras: tuple[Extra, ...]
    faces: tuple[int, ...]
    attacks: int  # in a turn
    damage_types: tuple[str, ...] = DAMAGE_TYPES


def turn_handle(fight: Fight) -> str:
    return handle("turn", fight.round, fight.turn, fight.extra_turn)


def own_turn(who: Combatant, seen: Fight, names: dict[int, str]) -> OwnTurn | None:
    """Return the offer, if the character acts in the fight as the players see it."""
    if not seen.round or not seen.acting(who):
        return None
    known, targets = as_known(who, seen), _targets(seen, names)
    return OwnTurn(
        turn_handle(seen),
        tuple(Target(id_, names[other.id], other.side != "enemy") for id_, other in targets.items()),
        tuple(_weapon(id_, action, known, seen, targets) for id_, action in _attacks(known, seen.rules).items()),
        tuple(Extra(id_, name) for id_, name in _choices(who, seen).items()),
        _natural_faces(who, seen.rules),
        who.creature.attacks_per_turn,
    )


def _natural_faces(who: Combatant, rules: RuleSet) -> tuple[int, ...]:
    """The weapon is not chosen yet, so a weapon's range is offered, which is the widest."""
    attacks = (Attack(), *map(attack_of, who.creature.attacks))
    return natural_faces(min(crit_range_of(attack, who.creature, rules) for attack in attacks))


def attack_sent(
    message: SendAttack, who: Combatant, seen: Fight, names: dict[int, str], session: Session
) -> tuple[Command, str, str]:
    """Return the attack, the words for it that follow its target's name, and what only the GM is told after them."""
    known = as_known(who, seen)
    target, action = target_of(message.target, seen, names), _attacks(known, seen.rules).get(message.weapon)
    choices = _choices(who, seen)
    if (message.weapon and not action) or not choices.keys() >= set(message.extras):
        raise PhoneRefusal("Your sheet has changed. Choose the weapon again.")
    if message.face not in (None, *_natural_faces(who, seen.rules)) or (message.total is None and message.face is None):
        raise PhoneRefusal("Send the total of the attack roll.")
    given, options = "" if message.damage is None else str(message.damage), _options(who, message.extras)
    if not action:
        if not given or message.damage_type not in DAMAGE_TYPES:
            raise PhoneRefusal("Send this attack's damage, and its type.")
        given += f" {message.damage_type}"
        if message.damage_type in ENERGY:
            options = replace(options, flags=options.flags | {"spell"})
    elif given and (message.extras or not _weapon("", action, known, seen, {}).takes_total):
        raise PhoneRefusal("Leave the damage out. It is asked for after a hit.")
    called, aside = Roll(message.face, message.total), ""
    command = build_attack(who, target.id, action, seen.rules, options, called=called, given=given)
    secret = secret_bonus(attack_roll_for(command.attack, who, _ANYONE, seen.rules, 0).modifiers, seen)
    if message.total is not None and secret != Dice():
        total = message.total + roll_secret(secret, session)
        command = replace(command, called=Roll(message.face, total))
        aside = f"; {total} to hit with a secret effect"
    if given and has_secret_damage(who, seen):
        aside += "; that damage leaves out a secret effect"
    weapon = " and ".join(
        [action.name if action else "another attack", *(name for id_, name in choices.items() if id_ in message.extras)]
    )
    rolled = [
        f"natural {message.face}" if message.face else "",
        "" if message.total is None else f"{message.total} to hit",
    ]
    return command, ", ".join(filter(None, [f"with {weapon}", *rolled, f"{given} damage" if given else ""])), aside


def healing_sent(message: SendHealing, seen: Fight, names: dict[int, str]) -> tuple[Command, str]:
    target = target_of(message.target, seen, names)
    return Heal((target.id,), Dice((), message.amount)), f"for {message.amount}"


def target_of(id_: str, seen: Fight, names: dict[int, str]) -> Combatant:
    if not (target := _targets(seen, names).get(id_)):
        raise PhoneRefusal("That target is no longer there. Choose again.")
    return target


def _targets(seen: Fight, names: dict[int, str]) -> dict[str, Combatant]:
    shown = (who for who in seen.combatants.values() if is_on_screen(who, seen))
    return {handle(who.id, names[who.id]): who for who in shown if who.state != "dead" and who.away != "fled"}


def _attacks(who: Combatant, rules: RuleSet) -> dict[str, Action]:
    """Return the actions that are one attack roll."""
    spells = [as_cast(who, action, rules) for action in who.creature.actions if action.kind == "spell"]
    own = [action for action in actions_of(who) if action.kind != "spell"]
    ready = (action for action in own + spells if action.attack and not action.rays and is_ready(who, action))
    return {handle(action.name, action.kind, action.attack): action for action in ready}


def _choices(who: Combatant, fight: Fight) -> dict[str, str]:
    """Return what a player may add to an attack, by handle."""
    choices = {handle(extra.label): extra.label for extra in who.creature.extras if not extra.crit_only}
    if fight.rules.game.has_class_features and any(map(is_versatile, who.creature.actions)):
        choices[TWO_HANDS] = "Two hands"
    return choices


def _options(who: Combatant, chosen: tuple[str, ...]) -> AttackOptions:
    """What only a crit adds is always on, as it is in the window."""
    extras = tuple(extra for extra in who.creature.extras if extra.crit_only or handle(extra.label) in chosen)
    return AttackOptions(frozenset(chosen) & {TWO_HANDS}, extras)


def _weapon(id_: str, action: Action, who: Combatant, fight: Fight, targets: dict[str, Combatant]) -> Weapon:
    assert action.attack
    rules = fight.rules
    attack = build_attack(who, _ANYONE.id, action, rules, _options(who, ())).attack
    roll = attack_roll_for(attack, who, _ANYONE, rules, 0)
    crit = [part for part in damage_rolls_of(roll.crit, rules) if part.dice.groups] if roll.can_crit else []
    one_total = len(roll.hit.parts) == len(roll.crit.parts) == 1 and not system_of(rules).dice_decide
    return Weapon(
        id_,
        action.name,
        ", ".join(filter(None, [bonus_text(attack.bonus or 0, rules), listed_damage(action, who, rules)])),
        instructions(crit[0].without(roll.crit.added_to_total)) if one_total and crit else "",
        one_total or not roll.hit.parts,
        known_advantages(attack, who, targets, fight),
    )
