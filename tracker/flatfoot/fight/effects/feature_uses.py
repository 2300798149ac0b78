"""A character's uses and spell slots: listing them, correcting them, paying for ticked features, and short rests."""

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.fight import events
from flatfoot.fight.command import Command
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.limited_uses import is_ready, key_of, slot_key, slots_left, spend, spend_action
from flatfoot.phrases import ordinal
from flatfoot.rules.attack import Attack
from flatfoot.rules.classes.spell_slots import pact_slots
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.action import Action, Rider
from flatfoot.rules.refusal import unknown, within
from flatfoot.rules.ruleset import RuleSet


class Uses(Struct, frozen=True):
    """Something that is counted between rests."""

    key: str  # in `Combatant.spent`
    name: str
    left: int
    most: int
    comes_back: str  # in words
    slot: int = 0  # the level, if they are spell slots


class SetUsesLeft(Command, frozen=True):
    who: int
    key: str
    left: int

    def apply(self, draft: FightDraft) -> str:
        who = draft[self.who]
        known = {uses.key: uses for uses in uses_of(who, draft.rules)}
        if not (uses := known.get(self.key)):
            raise unknown("limited use", self.key, (one.name for one in known.values()))
        within(f"What is left of {uses.name}", self.left, 0, uses.most)
        spend(draft, who.id, uses.key, uses.most - self.left - who.spent.get(uses.key, 0))
        draft.log(events.UsesLeftSet(who.id, uses.name, self.left, uses.most))
        return f"{who.name}'s {uses.name}"


def uses_of(who: Combatant, rules: RuleSet) -> list[Uses]:
    """Return a combatant's uses between rests, and then its spell slots from the lowest."""

    def counted(key: str, name: str, most: int, comes_back: str, slot: int = 0) -> Uses:
        return Uses(key, name, max(0, most - who.spent.get(key, 0)), most, comes_back, slot)

    pools = {key_of(action): action for action in who.creature.actions if action.uses}
    found = [counted(key, key, who.uses_of(action), _comes_back(action)) for key, action in pools.items()]
    pact, pact_level = _pact_slots(who, rules)
    for level, most in enumerate(who.creature.slots, 1):
        rest = "a long rest"
        if level == pact_level:
            rest = "any rest" if pact >= most else f"a long rest; a short rest gives {pact}"
        if most:
            found.append(counted(slot_key(level), f"{ordinal(level)}-level slots", most, rest, level))
    return found


def _comes_back(action: Action) -> str:
    if action.feature and action.feature.one_per_short_rest:
        return "a long rest; a short rest gives 1"
    return "any rest" if action.per_rest else "a long rest"


def _pact_slots(who: Combatant, rules: RuleSet) -> tuple[int, int]:
    return pact_slots(who.creature.class_levels) if rules.game.has_class_features else (0, 0)


def regain_some_uses(draft: FightDraft, who: int) -> None:
    """Give back what a short rest restores only in part: pact slots, and one use of some features."""
    entries = draft[who].creature.actions
    for key in {key_of(entry) for entry in entries if entry.feature and entry.feature.one_per_short_rest}:
        spend(draft, who, key, -1)
    count, level = _pact_slots(draft[who], draft.rules)
    if count:
        spend(draft, who, slot_key(level), -count)


def with_slots_left(attack: Attack, attacker: Combatant) -> Attack:
    """Return the attack with each ticked smite whose slots are gone raised to the next level that has one."""
    if not any(extra.slot and extra.feature for extra in attack.extras):
        return attack
    left = slots_left(attacker)

    def raised(ticked: Rider) -> Rider:
        same = [extra for extra in attacker.creature.extras if extra.feature == ticked.feature]
        level = next((level for level in left if level >= ticked.slot), ticked.slot)
        best = max((extra for extra in same if extra.slot <= level), key=lambda extra: extra.slot, default=ticked)
        return replace(best, slot=level)

    return replace(
        attack, extras=tuple(raised(extra) if extra.slot and extra.feature else extra for extra in attack.extras)
    )


def pay_for_ticked(draft: FightDraft, by: int, attack: Attack) -> None:
    """Spend the uses and slots of the features that were ticked for an attack that has hit."""
    for extra in (extra for extra in attack.extras if extra.feature or extra.slot):
        entry = _paying_entry(draft[by], extra)
        spend_action(draft, by, entry)
        draft.log(events.ExtraPaid(entry.name, extra.slot))


def can_pay_for(who: Combatant, extra: Rider) -> bool:
    """Return whether an extra takes a use or a slot, and that very one is left."""
    entry = _paying_entry(who, extra)
    return extra.slot in slots_left(who) if extra.slot else bool(entry.uses) and is_ready(who, entry)


def _paying_entry(who: Combatant, extra: Rider) -> Action:
    entry = who.creature.action(extra.feature) or Action(extra.label, "trait")
    return replace(entry, slot=extra.slot)
