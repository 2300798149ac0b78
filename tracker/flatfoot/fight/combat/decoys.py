"""Illusory duplicates, such as mirror image's, that take an attack in their owner's place."""

from msgspec.structs import replace

from flatfoot.fight import events
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.remove_effects import lose_effects
from flatfoot.fight.rolls import RollRequest
from flatfoot.rules.breakdown import BASE, DEX, Breakdown, Term
from flatfoot.rules.combat.attack_roll import AttackRoll
from flatfoot.rules.dice import die
from flatfoot.rules.effect import Effect
from flatfoot.rules.features.magic_words import Decoys


def decoys_against(roll: AttackRoll) -> tuple[Effect, Decoys] | None:
    for one in roll.modifiers.found:
        for word in one.held.rule.then:
            if isinstance(word, Decoys) and one.held.effect and one.held.effect.level:
                return one.held.effect, word
    return None


def share_past_decoys(roll: AttackRoll) -> float:
    """Return the chance that no duplicate takes the attack."""
    if not (found := decoys_against(roll)):
        return 1.0
    effect, word = found
    return float(((_needed(effect, word) - 1) / word.sides) ** (effect.level if word.on_hit else 1))


def meets_decoy(draft: FightDraft, roll: AttackRoll, *, has_hit: bool) -> bool:
    """Roll for whether a duplicate takes the attack, if this is when they do: before its roll, or once it has hit."""
    if not (found := decoys_against(roll)) or found[1].on_hit != has_hit:
        return False
    (effect, word), owner = found, roll.defender
    dice, faces = die(word.sides), []
    for _ in range(effect.level if word.on_hit else 1):
        request = RollRequest("decoy", owner, f"{owner.name}: {dice} for {effect.label}", dice, ("shown",))
        faces.append(draft.dice.roll(request).value(dice))
    turned = max(faces) >= _needed(effect, word)
    draft.log(events.DecoyRolled(effect.label, str(dice), tuple(faces), turned))
    return turned


def against_decoy(draft: FightDraft, roll: AttackRoll) -> AttackRoll:
    dex = draft.rules.game.ability(roll.defender.creature, "dex")
    defense = Breakdown((Term(BASE, "", 10), Term(DEX, "Dex", dex)))
    return replace(roll, defense=defense, defense_name="the duplicate's AC", marks_from=None)


def destroy_decoy(draft: FightDraft, roll: AttackRoll) -> None:
    found, owner = decoys_against(roll), draft[roll.defender.id]
    assert found
    label, left = found[0].label, found[0].level - 1
    draft.log(events.DecoyDestroyed(left))
    if left:
        draft.change(owner.id, effects=tuple(replace(e, level=left) if e.label == label else e for e in owner.effects))
    else:
        lose_effects(draft, owner.id, lambda effect: effect.label == label)


def _needed(effect: Effect, word: Decoys) -> int:
    return word.needs[min(effect.level, len(word.needs)) - 1]
