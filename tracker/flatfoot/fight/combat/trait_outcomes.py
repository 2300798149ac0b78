"""What a combatant's traits make of damage to it: absorbing it, and not dropping."""

from msgspec.structs import replace

from flatfoot.fight import events
from flatfoot.fight.combat.dying import set_life_state
from flatfoot.fight.combat.healing import heal
from flatfoot.fight.d20_rolls import make_save
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.limited_uses import spend_action
from flatfoot.fight.features.roll_modifiers import save_in
from flatfoot.fight.features.triggers import triggered
from flatfoot.rules.combat.damage_resolution import DamageResolution, IncomingDamage
from flatfoot.rules.creatures.action import Save
from flatfoot.rules.dice import Dice
from flatfoot.rules.hit_points import max_hp


def absorb(draft: FightDraft, who: int, resolution: DamageResolution, incoming: IncomingDamage) -> IncomingDamage:
    """Play the target's rules for each type of damage, and return what is left for it to take."""
    amounts = list(incoming.amounts)
    for n, roll in enumerate(resolution.damage_rolls):
        for trait, then in triggered("damaged", draft[who], draft.fight, means=frozenset([roll.type])):
            if then.heal_amount and amounts[n] and draft[who].state != "dead":
                heal(draft, (who,), Dice((), amounts[n]), about=who)
                draft.log(events.HealedBy(trait.name))
            if then.prevent:
                amounts[n] = 0
    if amounts == incoming.amounts:
        return incoming
    physical = sum(amount for roll, amount in zip(resolution.damage_rolls, amounts, strict=True) if roll.physical)
    return replace(incoming, amounts=amounts, physical=physical)


def survives_zero(draft: FightDraft, who: int, damage: int, means: frozenset[str]) -> bool:
    """Play the rules of one whom damage has left at 0 hit points. Return whether one of them settled its fate."""
    target = draft[who]
    if target.at_zero:  # the GM has said what happens to it
        return False
    for trait, then in triggered("zero", target, draft.fight, means=means, amount=damage):
        if then.hp is None or (then.hp and not target.up):
            continue
        if then.save:
            check = save_in(draft.fight, target, Save(then.save, then.dc + damage))
            passed = make_save(draft, events.SaveBegan(who, then.save), check, None)
            draft.log(events.SaveSettled(passed))
            if not passed:
                draft.log(events.RuleApplied(trait.name))
                continue
        spend_action(draft, who, trait)
        draft.log(events.KeptAlive(trait.name, then.hp))
        if then.hp:
            draft.change(who, lost=(max_hp(target, draft.rules) or 0) - then.hp)
        elif target.up:
            set_life_state(draft, who, "stable")
        return True
    return False
