"""One combatant's saving throw, with the rules that bear on its roll, its result and the damage that it takes."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.fight import events
from flatfoot.fight.combat.reroll_save import add_dice_to_save, passes_on_reroll
from flatfoot.fight.d20_rolls import make_save
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.features.interpreter import pay, pay_for, play
from flatfoot.fight.roll_modifiers import second_chance, uses_left_of
from flatfoot.fight.rolls import FAIL, Roll, RollRequest
from flatfoot.rules.combat.save_modifiers import check_at, share_at
from flatfoot.rules.creatures.action import Save
from flatfoot.rules.features.outcomes import ScaleAmount
from flatfoot.rules.moments.modifiers import Modifiers, modifiers_at
from flatfoot.rules.moments.moment import Moment

SECOND_CHANCE = "verdict"  # the purpose of the question


class SaveResult(Struct, frozen=True):
    passed: bool
    share: Literal["full", "half", "none"]  # of the damage
    margin: int | None  # by which it fell short, if it had a total


def settle_save(
    draft: FightDraft,
    save: Save,
    moment: Moment,
    called: Roll | None = None,
    *,
    flags: frozenset[str] = frozenset(),
    cover: int = 0,
    takes_second_chance: bool = False,
    opening: events.SaveBegan | None = None,
) -> SaveResult:
    """Roll and log a save. With `takes_second_chance`, the GM has said that it fails and a rule then passes it."""
    who, logged = moment.who, len(draft.events)
    check = check_at(draft.fight, moment, save.dc, cover, flags)
    called = Roll(passed=False) if takes_second_chance else called
    opening = opening or events.SaveBegan(who.id, save.ability)
    passed = make_save(draft, opening, check, called, moment.entry)
    if not passed and not takes_second_chance:
        passed = passes_on_reroll(draft, opening, moment, check)
    rolled = next((event for event in reversed(draft.events[logged:]) if isinstance(event, events.SaveRolled)), None)
    margin, added = rolled.target - rolled.roll.total if rolled else None, Modifiers()
    if not passed and margin and margin > 0 and who.effects:
        more, added = add_dice_to_save(draft, moment, margin)
        margin, passed = margin - more, more >= margin
    pay_for(draft, check.modifiers)
    chance = None if passed else second_chance(draft.fight, moment)
    if chance and not takes_second_chance:
        prompt = f"{who.name} fails. Use {chance.name}{uses_left_of(who, chance)}?"
        question = RollRequest(SECOND_CHANCE, None, prompt, None, (), ("Use it", "Fail"), about=who.id)
        # A result that was called is not questioned, but it can be corrected afterwards.
        passed = bool(draft.dice.roll(question, FAIL if called else None).passed)
    passed = passed or takes_second_chance
    if chance and passed:
        draft.log(events.SavedByRule(chance.name))
        pay(draft, who.id, chance)
    else:
        draft.log(events.SaveSettled(passed))
    settled = replace(moment, when="saved" if passed else "save-failed", margin=margin)
    for name in dict.fromkeys(name for name, _ in modifiers_at(draft.fight, settled).named(ScaleAmount)):
        draft.log(events.RuleApplied(name))
    pay_for(draft, added)
    play(draft, moment)
    play(draft, settled)
    return SaveResult(passed, share_at(draft.fight, moment, passed=passed), margin)
