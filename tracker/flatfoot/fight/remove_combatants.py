"""Removing combatants from the fight, with the turns and effects that depend on them."""

from flatfoot.fight import events
from flatfoot.fight.command import Command
from flatfoot.fight.damage.apply_damage import settle_pending_damage
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.remove_effects import lose_effects
from flatfoot.fight.roster.take_out import take_out
from flatfoot.fight.turns.next_turn import begin_next_turn
from flatfoot.fight.turns.previous_turn import recording_turn_history
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.features.outcomes import SetLifeState
from flatfoot.rules.features.predicate import ALWAYS
from flatfoot.rules.features.rule import outcomes_of
from flatfoot.rules.ruleset import RuleSet


class Remove(Command, frozen=True):
    who: tuple[int, ...]

    def apply(self, draft: FightDraft) -> str:
        names = draft.names(self.who)
        draft.log(events.Left(self.who))
        turn = draft.fight.turn
        if turn in self.who:
            settle_pending_damage(draft)
        teammates = [c.id for c in draft.order() if draft.fight.acting(c) and c.id not in self.who]
        draft.set(earned=draft.fight.earned + sum(xp_for(draft[who], draft.rules) for who in self.who))
        take_out(draft, self.who)
        for bearer in [who for who in draft.combatants.values() if who.effects]:
            lose_effects(draft, bearer.id, lambda effect: effect.tie == "not-dead" and effect.source in self.who)
        if turn in self.who and teammates:
            draft.set(turn=teammates[0])
        elif turn in self.who:
            with recording_turn_history(draft):
                begin_next_turn(draft)
        return f"removing {names}"


def xp_for(who: Combatant, rules: RuleSet) -> int:
    """Return its XP if it is a defeated enemy, or was one before it joined the party."""
    if who.summons and (who.friendly or who.summons.spell):
        return 0
    earned = who.was_defeated if who.in_party else who.defeated or who.is_helpless(rules) or _is_dying_on_its_feet(who)
    return (who.creature.xp or 0) if earned else 0


def _is_dying_on_its_feet(who: Combatant) -> bool:
    """Return whether it bears an effect whose end kills it, however that comes, as a bear that fights on does."""
    endings = (rule for effect in who.effects for rule in effect.rules if rule.when == "ended" and rule.test == ALWAYS)
    return any(outcome.state == "dead" and outcome.on == "me" for outcome in outcomes_of(endings, SetLifeState))
