"""Setting up a volley: who joins in, at whom, and what their d20s must show."""

from flatfoot.fight.draft import FightDraft
from flatfoot.fight.roll_modifiers import attack_roll_in
from flatfoot.fight.state import Fight
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.attack import Attack
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.damage import parse_damage
from flatfoot.rules.damage_roll import Damage
from flatfoot.rules.dice import Dice
from flatfoot.rules.ruleset import RuleSet


def copies_of(who: Combatant, fight: Fight) -> list[Combatant]:
    """Return those of its kind and side that can still attack, itself first."""
    alike = (c for c in fight.combatants.values() if _kind(c) == _kind(who))
    able = (c for c in alike if can_attack(c, fight) and c.concealed == who.concealed)
    return sorted(able, key=lambda c: c.id != who.id)


def can_attack(who: Combatant, fight: Fight) -> bool:
    return (who.standing and not who.has("incapacitated", fight.rules)) or fight.strikes_back(who)


def volley_of(picked: list[Combatant], fight: Fight) -> tuple[list[Combatant], Combatant | None]:
    """Return the attackers and the target that a selection means. One attacker stands for all its copies."""
    actor = fight.actor
    sides = [who for who in picked if not who.friendly], [who for who in picked if who.friendly]
    if actor and _is_a_target(picked, actor, fight):
        sides = [actor], picked
    attackers, targets = max(sides, sides[::-1], key=lambda way: (len(way[0]), len(_attackers(way[0], fight))))
    return _attackers(attackers, fight), targets[0] if targets else None


def _is_a_target(picked: list[Combatant], actor: Combatant, fight: Fight) -> bool:
    """Return whether the selection is the actor's target: nobody, or one foe that has no copies to attack with."""
    if len(picked) != 1:
        return not picked
    return picked[0].friendly != actor.friendly and len(copies_of(picked[0], fight)) < 2


def _attackers(side: list[Combatant], fight: Fight) -> list[Combatant]:
    able = copies_of(side[0], fight) if len(side) == 1 else [who for who in side if can_attack(who, fight)]
    return yet_to_attack(able, fight)


def yet_to_attack(able: list[Combatant], fight: Fight) -> list[Combatant]:
    """Return those who have not attacked in this round. If all have, it is a second volley, and all take part."""
    return [who for who in able if not who.has_used_action(fight.round)] or able


def spend_turns(draft: FightDraft, attackers: tuple[int, ...]) -> None:
    """Use up the turns that a volley's attackers still have coming. On a foe's turn it is a reaction, and uses none."""
    actor = draft.fight.actor
    for who in (draft[who] for who in attackers):
        if actor and who.friendly == actor.friendly:
            draft.change(who.id, used_action=draft.round)
            if who.acted < draft.round:
                draft.change(who.id, turn_spent=draft.round, begun=True)


def face_needed(attack: Attack, by: Combatant, target: Combatant, fight: Fight) -> int | None:
    """Return the lowest face that hits, or None if that depends on more dice or an unstated fact."""
    roll = attack_roll_in(fight, attack, by, target)
    if attack.bonus is None or roll.bonus.groups or roll.defense.lacks:
        return None
    return next((face for face in range(1, 21) if roll.hits(face, face + roll.bonus.modifier)), None)


def armor_roll(attack: Attack, target: Combatant, rules: RuleSet) -> str:
    """Return what the target rolls against each hit, such as "soak 1d6", or "" if it rolls nothing."""
    damage = Damage(parse_damage(attack.known or "1d6"), attack.flags, weapon=attack.weapon)
    armor_reduction = system_of(rules).armor_reduction(target, damage, rules)
    return f"{armor_reduction.label} {Dice(armor_reduction.dice.groups)}" if armor_reduction.dice.groups else ""


def _kind(who: Combatant) -> tuple[str, bool, bool]:
    return who.creature.name, who.character, who.friendly
