"""Runs one command against a fight. Nothing is stored here, and the fight that was given never changes."""

from msgspec.structs import replace

from flatfoot.fight.combat.interrupts import countered, miscast
from flatfoot.fight.command import Command
from flatfoot.fight.damage.morale import offer_checks_for_the_helpless
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.concentration import end_idle_concentration
from flatfoot.fight.effects.forms import end_lapsed_forms
from flatfoot.fight.effects.grapples import end_with_sources
from flatfoot.fight.effects.revealing import follow_disguises
from flatfoot.fight.effects.wards import play_endings
from flatfoot.fight.features.interpreter import renew_rules
from flatfoot.fight.features.nearness import follow_lair
from flatfoot.fight.handlers import (
    magic_handlers,  # noqa: F401  (it registers them)
    old_school_handlers,  # noqa: F401  (likewise)
    trait_handlers,  # noqa: F401  (it registers them)
)
from flatfoot.fight.public_names import numbers_seen
from flatfoot.fight.questions import still_applies
from flatfoot.fight.quote_yours import quote_yours
from flatfoot.fight.rolls import DiceSource, RollNeeded
from flatfoot.fight.spells.spell_effects import follow_spell_armor
from flatfoot.fight.state import Fight
from flatfoot.fight.summons import dismiss_lapsed_summons
from flatfoot.fight.turns.acted import note_actions_used
from flatfoot.fight.turns.start_and_end_of_turn import refill_after_offers
from flatfoot.rules.classes.sheet import with_own_features
from flatfoot.rules.own_rules.own_armor import with_current_armor


def run_command(fight: Fight, command: Command, dice: DiceSource, step: int = 0) -> FightDraft:
    """Return the finished draft. `step` is the number that the step will have, if it is to be stored."""
    return finish(FightDraft(fight, dice, step), command)


def finish(draft: FightDraft, command: Command) -> FightDraft:
    """Apply the command to a fresh draft, and then do what follows from any change."""
    try:
        draft.title = countered(draft, command) or miscast(draft, command) or command.apply(draft)
        end_with_sources(draft)
        end_lapsed_forms(draft)
        end_idle_concentration(draft)
        dismiss_lapsed_summons(draft)
        _follow_features(draft)
        if play_endings(draft):
            end_idle_concentration(draft)
        follow_spell_armor(draft)
        _follow_features(draft)  # endings can change a stat block too
    except RollNeeded as stop:
        stop.events, stop.names = draft.events, draft.logged_names
        raise
    note_actions_used(draft)
    offer_checks_for_the_helpless(draft)
    follow_lair(draft)
    if not draft.round:  # between fights, each step is a turn and a round
        for period in ("turn", "round"):
            renew_rules(draft, period, [who.id for who in draft.combatants.values() if who.spent])
    quote_yours(draft)
    follow_disguises(draft, draft.before)
    draft.sort()
    draft.lapse(lambda question: not still_applies(question, draft.fight))
    refill_after_offers(draft, draft.before)
    if (numbers := numbers_seen(draft.before, draft.fight)) != draft.fight.public_numbers:
        draft.set(public_numbers=numbers)
    return draft


def _follow_features(draft: FightDraft) -> None:
    """Give each stat block that the step has changed, or all under new rules, its present armor and features."""
    before = draft.before.combatants if draft.rules is draft.before.rules else {}
    for who in list(draft.combatants.values()):
        old = before.get(who.id)
        if not old or old.creature is not who.creature:
            armored = with_current_armor(who.creature, draft.rules)
            new = with_own_features(who if armored is who.creature else replace(who, creature=armored), draft.rules)
            if new is not who:
                draft.put(new)
