"""Gaining and losing conditions and other effects, and the concentration that holds some of them."""

from collections.abc import Callable
from functools import partial
from operator import eq

from msgspec.structs import replace

from flatfoot.fight import events
from flatfoot.fight.command import Command
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.concentration import concentrate, end_concentration, remember_secret_label
from flatfoot.fight.effects.durations import Duration, duration_text
from flatfoot.fight.effects.remove_effects import lose_effects, set_effects
from flatfoot.fight.effects.revealing import show_label
from flatfoot.fight.effects.wards import is_warded
from flatfoot.fight.features.interpreter import play
from flatfoot.fight.secrecy import Secrets, concentration_secrecy, has_own_label, held_by, is_in_plain_sight
from flatfoot.fight.state import Fight
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.effect import EXHAUSTION, Effect, Ending, Secrecy, ready_made
from flatfoot.rules.features.outcomes import MaximumChange
from flatfoot.rules.features.rule import outcomes_of
from flatfoot.rules.forms import form_kinds
from flatfoot.rules.moments.moment import Moment
from flatfoot.rules.refusal import Refusal, quoted

PRONE = Effect("prone", condition=True)
LAST_EXHAUSTION = 6


class ApplyEffect(Command, frozen=True):
    effect: Effect
    who: tuple[int, ...]
    duration: Duration = Duration()
    overrule: bool = False  # the GM overrules an immunity
    remember: bool = False  # the GM made it, so it is offered again

    def apply(self, draft: FightDraft) -> str:
        holder = self.effect.holder
        if holder is not None:
            held = draft[holder].concentration.casefold()
            if held != self.effect.label.casefold() and not (held and self.effect.condition):
                concentrate(draft, holder, self.effect.title)
        gained = [gain_effect(draft, who, self.effect, self.duration, overrule=self.overrule) for who in self.who]
        if not any(gained):
            immune = f"{draft.names(self.who)} cannot be {self.effect.label}"
            raise Refusal(f"{immune}: immune. Add “anyway” to overrule that.")
        if self.effect.seen and not self.effect.condition:
            _show(draft, self.effect)
        if self.remember:
            # A secret stays one. That it was shown on one bearer says nothing of the next.
            seen = False if self.effect.seen is False else None
            draft.stored["effect", self.effect.label.casefold()] = replace(self.effect, holder=None, seen=seen)
        return f"{self.effect.title} on {draft.names(self.who)}"


class ClearEffect(Command, frozen=True):
    label: str
    who: tuple[int, ...]

    def apply(self, draft: FightDraft) -> str:
        had_it = [self._clear(draft, draft[who]) for who in self.who]
        if not any(had_it):
            raise Refusal(f"There is no {quoted(self.label)} to clear on {draft.names(self.who)}.")
        return f"clearing {self.label}"

    def _clear(self, draft: FightDraft, who: Combatant) -> bool:
        label = self.label.casefold()
        if label == "surprised" and who.surprised:
            draft.change(who.id, surprised=0)
            draft.log(events.EffectEnded(who.id, "Surprise"))
        elif label == "concentration" and who.concentration:
            end_concentration(draft, who.id)
        elif label == "prone" and _lies_prone(who.effects) and who.has("unconscious", draft.rules):
            draft.log(events.StaysProne(who.id))
        else:
            return lose_effects(draft, who.id, lambda effect: effect.label.casefold() == label)
        return True


def gain_effect(draft: FightDraft, who: int, effect: Effect, duration: Duration, *, overrule: bool = False) -> bool:
    bearer = draft[who]
    names = [effect.label] if effect.condition else list(effect.includes)
    if not overrule and any(name in bearer.creature.immune_conditions for name in names):
        draft.log(events.ImmuneToEffect(who, effect.title))
        return False
    if names and not overrule and is_warded(draft, who, tuple(names), draft.source, magic=effect.is_magical):
        return False
    effect = replace(effect, ends=duration.ending(draft.fight, who))
    effect = as_given(effect, draft.fight, draft.secrets, draft.source, openly=_is_given_openly(draft, effect, bearer))
    if not effect.is_seen(on_character=bearer.character) and effect.label.casefold() not in ready_made():
        effect = replace(effect, seen=False)  # even if its bearer is made a character later
    if names == [EXHAUSTION]:
        level = effect.level or 1 + max((e.level for e in bearer.effects if e.label == EXHAUSTION), default=0)
        effect = replace(effect, level=min(level, LAST_EXHAUSTION))
    # A condition from two causes lasts as long as either does.
    if effect.condition and not effect.level:
        kept = [other for other in bearer.effects if not _is_renewed(other, effect)]
    else:
        kept = [other for other in bearer.effects if other.identity != effect.identity or _is_rival(other, effect)]
    effects = (*kept, effect)
    bearer = set_effects(draft, who, with_prone(bearer, effects) if "unconscious" in names else effects, gained=True)
    _keep_secret(draft, effect)
    if not effect.only_grants:
        draft.log(events.EffectGained(who, effect.title, duration_text(effect, draft.fight)))
    if effect.level == LAST_EXHAUSTION:
        draft.log(events.LifeStateChanged("dead"))
        die(draft, who)
    elif bearer.concentration and bearer.has("incapacitated", draft.rules):
        end_concentration(draft, who)
    return True


def _is_rival(old: Effect, new: Effect) -> bool:
    """Return whether a spell's effect stays beside a like one: another caster's, or a weaker rise of the maximum.

    One that has changed its bearer's size or scores is always replaced.
    """
    if None in (old.spell_level, new.spell_level) or old.grows or old.lowers:
        return False
    return old.source != new.source or (old.outranks(new) and bool(outcomes_of(old.rules, MaximumChange)))


def _is_renewed(old: Effect, new: Effect) -> bool:
    return old.plain == new.plain or (old.label == new.label and old.shares_cause(new))


def as_given(effect: Effect, fight: Fight, secrets: Secrets, by: int | None = None, *, openly: bool = False) -> Effect:
    """Return the effect with its source and its secrecy. The source is its holder, else `by`, else whoever acts."""
    effect = replace(effect, source=effect.holder or by or fight.turn)
    return replace(effect, secrecy=secrets.decide(effect, fight, openly=openly))


def _is_given_openly(draft: FightDraft, effect: Effect, bearer: Combatant) -> bool:
    """Return whether someone in plain sight takes a form, or has used in this step the entry that gives the effect."""
    if effect.label.casefold() in form_kinds(draft.rules.game.source):
        return is_in_plain_sight(bearer)
    source = draft.combatants.get(effect.holder or draft.source or 0)
    return is_in_plain_sight(source) and any(action.name == effect.cause for _, action in draft.used)


def _keep_secret(draft: FightDraft, effect: Effect) -> None:
    """Pass a new effect's secrecy on to its label, and to the concentration that holds it."""
    secrecy = effect.secrecy or Secrecy()
    if not effect.condition:
        remember_secret_label(
            draft, effect.label, secrecy if has_own_label(effect) else draft.secrets.named_in(effect.label)
        )
    if effect.holder in draft.combatants and effect.seen is False:
        held = concentration_secrecy(draft[effect.holder], draft.fight)
        draft.change(effect.holder, concentration_secrecy=replace(held, secret=True))


def _show(draft: FightDraft, effect: Effect) -> None:
    """Show its label on everyone, and on its holder unless that holds a secret too."""
    show_label(draft, effect.label)
    holder = effect.holder
    if holder is not None and all(other.seen is not False for other in held_by(holder, draft.fight)):
        held = concentration_secrecy(draft[holder], draft.fight)
        draft.change(holder, concentration_secrecy=replace(held, secret=False))


def _lies_prone(effects: tuple[Effect, ...]) -> bool:
    """Return whether the effects include a plain prone, with no end of its own and no secrecy."""
    return any(effect.label == "prone" and effect.plain == PRONE and effect.seen is None for effect in effects)


def with_prone(who: Combatant, effects: tuple[Effect, ...]) -> tuple[Effect, ...]:
    """Return the effects with prone added, as for someone who falls unconscious. It outlasts the cause."""
    if _lies_prone(effects) or "prone" in who.creature.immune_conditions:
        return effects
    return (*effects, PRONE)


def expire_effects(draft: FightDraft, ends: Callable[[Ending], bool]) -> None:
    """End the timed effects that are due."""
    end_effects(draft, lambda effect: effect.ends is not None and ends(effect.ends))


def end_effects(draft: FightDraft, is_due: Callable[[Effect], bool]) -> None:
    """End these effects on everyone, and the concentration of whoever then holds nothing."""
    due = [(c.id, e) for c in draft.combatants.values() for e in c.effects if is_due(e)]
    for who, effect in due:
        draft.expired.add((who, effect.label))
        lose_effects(draft, who, partial(eq, effect))
    for holder in {effect.holder for _, effect in due} & draft.combatants.keys():
        if holder and not held_by(holder, draft.fight):
            end_concentration(draft, holder)


def die(draft: FightDraft, who: int) -> None:
    if draft[who].state != "dead":
        play(draft, Moment("death", draft[who]))
    end_concentration(draft, who)
    set_effects(draft, who, tuple(effect for effect in draft[who].effects if not (effect.lowers or effect.grows)))
    standing = tuple(effect for effect in draft[who].effects if effect.stands)
    draft.change(who, state="dead", fell=draft.round, effects=standing, temp=0, delaying=False)
    draft.change(who, pending={}, pending_crit=False, exposed_by=())
