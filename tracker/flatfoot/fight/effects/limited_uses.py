"""What an action uses up: a recharge, a daily use, a spell slot, legendary actions, the reaction.

`Combatant.spent` counts each under the action's pool or name, or one of the keys below."""

from collections.abc import Collection

from flatfoot.bestiary.spell_use import spell_of
from flatfoot.fight import events
from flatfoot.fight.command import Command
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.concentration import concentrate
from flatfoot.fight.features.interpreter import play
from flatfoot.fight.rolls import RollRequest
from flatfoot.fight.secrecy import is_in_plain_sight
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Action
from flatfoot.rules.dice import die
from flatfoot.rules.held_rules import REACTION as REACTION
from flatfoot.rules.held_rules import forbidden_by, once_key
from flatfoot.rules.moments.moment import Moment

LEGENDARY = "#legendary"
REFILL_OWED = "#refill"  # its turn has begun, but the refill waits while last round's legendary actions are on offer


class Regain(Command, frozen=True):
    """Gives back what one use of the action takes."""

    who: int
    action: Action

    def apply(self, draft: FightDraft) -> str:
        who = draft[self.who]
        for key, cost, _ in costs(who, self.action):
            unspent_slot = key.startswith("#slot") and key not in who.spent
            spend(draft, who.id, f"#slot {self.action.slot}" if unspent_slot else key, -cost)
        draft.log(events.UseRegained(who.id, self.action.name))
        return f"regaining {self.action.name}"


def key_of(action: Action) -> str:
    return action.pool or action.name


def slot_key(level: int) -> str:
    return f"#slot {level}"


def costs(who: Combatant, action: Action) -> list[tuple[str, int, int]]:
    """Return each supply that the action draws on: its key, the cost, and the amount when rested."""
    slots = who.creature.slots
    found = []
    if action.recharge or action.uses:
        found.append((key_of(action), action.cost if action.feature else 1, who.uses_of(action) or 1))
    elif action.slot and any(slots):
        rested = {level: most for level, most in enumerate(slots, 1) if most and level >= action.slot}
        level = next((n for n in slots_left(who) if n in rested), min(rested, default=action.slot))
        found.append((slot_key(level), 1, rested.get(level, 0)))
    if action.once_a_round:
        found.append((once_key("round", action.name), 1, 1))
    if action.kind == "legendary" and who.creature.legendary:
        found.append((LEGENDARY, action.cost, who.legendary_actions))
    if takes_reaction(who, action):
        found.append((REACTION, 1, 1))
    return found


def takes_reaction(who: Combatant, action: Action) -> bool:
    if action.kind == "spell":
        spell = spell_of(action, who.creature.source)
        return bool(spell and spell.is_reaction)
    return action.kind == "reaction" or any(rule.reaction for rule in action.rules)


def slots_left(who: Combatant) -> list[int]:
    """Return the levels at which a combatant has a spell slot left, the lowest first."""
    return [level for level, most in enumerate(who.creature.slots, 1) if who.spent.get(slot_key(level), 0) < most]


def is_ready(who: Combatant, action: Action) -> bool:
    return all(who.spent.get(key, 0) + cost <= most for key, cost, most in costs(who, action))


def uses_left_text(who: Combatant, action: Action) -> str:
    """Return what is left of the action's supplies, such as "2/3" or "recharging"."""
    if action.recharge:
        return f"recharge {action.recharge}+" if is_ready(who, action) else "recharging"
    names = {
        LEGENDARY: "legendary ",
        REACTION: "reaction ",
        once_key("round", action.name): "this round ",
        key_of(action): "",
    }
    supplies = []
    for key, _, most in costs(who, action):
        name = names.get(key, f"{key.removeprefix('#')}: ")
        left = max(0, most - who.spent.get(key, 0))
        supplies.append(f"{name}{left}/{most}")
    return ", ".join(supplies)


def spend_action(draft: FightDraft, by: int, action: Action) -> None:
    """Spend what the action costs. If none is left the log says so, and the action goes ahead."""
    who = draft[by]
    if action.kind != "trait":  # a trait, such as Legendary Resistance, answers someone else's action
        draft.source = by
    draft.used.append((who.creature, action))
    if not is_ready(who, action):
        draft.log(events.UsedWithNoneLeft(by, action.name))
    spell = spell_of(action, who.creature.source or draft.rules.game.source) if action.slot else None
    if spell and action.slot > spell.level:
        draft.log(events.SlotUsed(by, spell.name, action.slot))
    for key, cost, most in costs(who, action):
        spend(draft, by, key, min(cost, most - who.spent.get(key, 0)))
    if action.kind != "trait" and who.effects:
        _note_if_forbidden(draft, who, action)
        is_spell = action.kind == "spell" or spell_of(action, who.creature.source) is not None
        facts = {"spell": is_spell, "hostile": action.rolls, "attack": action.attack or action.routine}
        means = frozenset(word for word, applies in facts.items() if applies)
        play(draft, Moment("use", draft[by], means=means, entry=action.name))
    if action.concentration and draft.rules.game.concentration:
        concentrate(draft, by, action.name, openly=is_in_plain_sight(draft[by]))
    if action.kind in ("legendary", "lair"):
        draft.withdraw_all(lambda question: question.kind == action.kind and question.who == by)
    elif action.kind in ("action", "bonus", "spell") and REFILL_OWED in who.spent and not takes_reaction(who, action):
        draft.withdraw_all(
            lambda question: question.kind == "legendary" and question.who == by
        )  # its turn is under way
    if action.kind == "legendary" and who.acted >= draft.round:
        refill_legendary(draft, by)


def _note_if_forbidden(draft: FightDraft, who: Combatant, action: Action) -> None:
    spell = spell_of(action, who.creature.source or draft.rules.game.source)
    needs = {
        "actions": action.kind in ("action", "spell") and not takes_reaction(who, action),
        "attacks": bool(action.attack),
        "spells": spell is not None,
        "speech": spell is not None and spell.has_component("V"),
    }
    for what in (what for what, is_needed in needs.items() if is_needed):
        if rule := forbidden_by(who, what, draft.rules):
            if (event := events.DoneThoughForbidden(who.id, rule, what)) not in draft.events:
                draft.log(event)
            return


def refill_legendary(draft: FightDraft, who: int) -> None:
    """Restore a combatant's legendary actions, if their refill was put off for a waiting offer."""
    if REFILL_OWED in draft[who].spent:
        regain(draft, who, {LEGENDARY, REFILL_OWED})


def spend(draft: FightDraft, who: int, key: str, more: int) -> None:
    spent = {**draft[who].spent, key: draft[who].spent.get(key, 0) + more}
    draft.change(who, spent={name: count for name, count in spent.items() if count > 0})


def regain(draft: FightDraft, who: int, keys: Collection[str]) -> None:
    spent = draft[who].spent
    if any(key in keys for key in spent):
        draft.change(who, spent={key: count for key, count in spent.items() if key not in keys})


def recharging(who: Combatant) -> list[Action]:
    """Return one action for each recharge die that the combatant may have to roll."""
    return list({key_of(action): action for action in who.creature.actions if action.recharge}.values())


def refresh_uses(draft: FightDraft, who: Combatant) -> None:
    """Restore legendary actions and the reaction, and roll to recharge, as a combatant's turn begins."""
    regain(draft, who.id, {LEGENDARY, REACTION})
    for action in [action for action in recharging(who) if key_of(action) in who.spent]:
        request = RollRequest("recharge", who, f"{who.name}: d6 to recharge {key_of(action)}", die(6), ("shown",))
        face = draft.dice.roll(request).value(die(6))
        draft.log(events.RechargeRolled(who.id, key_of(action), face, face >= action.recharge))
        if face >= action.recharge:
            regain(draft, who.id, {key_of(action)})
