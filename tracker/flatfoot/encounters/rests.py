"""Short and long rests, and spending hit dice."""

from msgspec.structs import replace

from flatfoot.fight import events
from flatfoot.fight.command import Command
from flatfoot.fight.damage.apply_damage import settle_pending_damage
from flatfoot.fight.damage.drains import DRAINED, UNTIL_LONG_REST
from flatfoot.fight.damage.healing import heal, is_prevented
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.concentration import end_concentration
from flatfoot.fight.effects.feature_uses import regain_some_uses
from flatfoot.fight.effects.limited_uses import key_of, regain, spend
from flatfoot.fight.effects.remove_effects import lose_effects, set_effects
from flatfoot.fight.facts.set_facts import NO_SUIT
from flatfoot.fight.features.interpreter import play, renew_rules
from flatfoot.fight.turns.passing_time import pass_time
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.armor.worn_armor import armor_of
from flatfoot.rules.clock import rounds_of
from flatfoot.rules.combatant import HIT_DICE, Combatant
from flatfoot.rules.effect import EXHAUSTION, Effect, ready_made
from flatfoot.rules.features.common_rules import maximum_change
from flatfoot.rules.held_rules import forbidden_by
from flatfoot.rules.moments.moment import Moment
from flatfoot.rules.refusal import Refusal
from flatfoot.rules.ruleset import RuleSet


class Rest(Command, frozen=True):
    long: bool = True

    def apply(self, draft: FightDraft) -> str:
        settle_pending_damage(draft)
        draft.log(events.Rested(self.long))
        if enemies := tuple(who.id for who in draft.order() if who.side == "enemy" and who.state != "dead"):
            draft.log(events.EnemiesRested(enemies, self.long))
        pass_time(draft, rounds_of(8 if self.long else 1, "hour", draft.rules.game))
        for who in [who for who in draft.combatants.values() if who.state != "dead"]:
            if curse := forbidden_by(who, "long-rest" if self.long else "short-rest", draft.rules):
                draft.log(events.RestSpoiled(who.id, curse))
                continue
            lose_effects(draft, who.id, self._restores_score)
            for period in ("turn", "round", "rest"):
                renew_rules(draft, period, (who.id,))
            if self.long:
                _long_rest(draft, who)
            else:
                regain(draft, who.id, {key_of(a) for a in who.creature.actions if a.per_rest or a.recharge})
                regain_some_uses(draft, who.id)
                if who.up and not who.has("unconscious", draft.rules):
                    lose_effects(draft, who.id, lambda effect: effect.label == "prone")
        return f"{'long' if self.long else 'short'} rest"

    def _restores_score(self, effect: Effect) -> bool:
        is_drain = bool(effect.lowers) and effect.spell_level is None
        return is_drain and (self.long or effect.note != UNTIL_LONG_REST)


class SpendHitDie(Command, frozen=True):
    who: int
    only_if_hurt: bool = False

    def apply(self, draft: FightDraft) -> str:
        who, rules = draft[self.who], draft.rules
        dice = system_of(rules).hit_die(who, rules)
        if who.state == "dead":
            raise Refusal(f"{who.name} is dead.")
        if curse := forbidden_by(who, "short-rest", rules):
            raise Refusal(f"{who.name} gains nothing from a short rest, and so spends no hit die: {curse}.")
        if self.only_if_hurt and who.up and not who.lost:
            raise Refusal(f"{who.name} is at full health, so no hit die was spent.")
        if dice is None:
            raise Refusal(f"{who.name}'s hit die is not known. Give the class first.")
        heal(draft, (who.id,), dice, exact=True, roller=who.id)
        spend(draft, who.id, HIT_DICE, 1)
        draft.log(events.HitDiceLeft(hit_dice_left(draft[who.id])))
        return f"{who.name}'s hit die"


def hit_dice_left(who: Combatant) -> int:
    return (who.hit_dice or 1) - who.spent.get(HIT_DICE, 0)


def wants_hit_die(who: Combatant, rules: RuleSet) -> bool:
    """Return whether it is offered a hit die after a short rest."""
    could_use_one = who.in_party and who.lost and who.state != "dead" and not who.away and hit_dice_left(who) > 0
    return bool(could_use_one) and not forbidden_by(who, "short-rest", rules)


def _ends_with_long_rest(effect: Effect) -> bool:
    is_untimed_spell = not effect.ends and effect.label.casefold() in ready_made()  # of format 1
    return (
        effect.label in (DRAINED, "prone")
        or effect.level == 1
        or (is_untimed_spell and bool(maximum_change(effect.rules)))
    )


def _long_rest(draft: FightDraft, who: Combatant) -> None:
    end_concentration(draft, who.id)
    stays_drained = forbidden_by(who, "recovery", draft.rules)
    lose_effects(draft, who.id, lambda e: _ends_with_long_rest(e) and not (stays_drained and e.label == DRAINED))
    rested = (replace(e, level=e.level - 1) if e.label == EXHAUSTION and e.level else e for e in draft[who.id].effects)
    set_effects(draft, who.id, tuple(rested))
    still_spent = who.spent.get(HIT_DICE, 0) - draft.rules.game.hit_dice_regained(who.hit_dice or 1)
    spent = {HIT_DICE: still_spent} if still_spent > 0 else {}
    draft.change(who.id, temp=0, spent=spent, earlier_health=None)
    if not draft.rules.game.daily_healing and not _is_kept_from_healing(draft, draft[who.id]):
        draft.change(who.id, lost=0, state="up", successes=0, failures=0)
    if NO_SUIT in who.stowed:  # natural armor mends under a suit too
        draft.change(who.id, stowed={suit: wear for suit, wear in who.stowed.items() if suit != NO_SUIT})
    if armor_of(who, draft.rules).natural:
        draft.change(who.id, marks=0, steps=0)
    play(draft, Moment("long-rest", draft[who.id]))


def _is_kept_from_healing(draft: FightDraft, who: Combatant) -> bool:
    return bool(who.lost) and any(effect.rules for effect in who.effects) and is_prevented(draft, who, "healed")
