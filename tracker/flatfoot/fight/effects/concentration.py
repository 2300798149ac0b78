"""Starting and ending concentration."""

from msgspec.structs import replace

from flatfoot.fight import events
from flatfoot.fight.command import Command
from flatfoot.fight.draft import FightDraft
from flatfoot.fight.effects.remove_effects import lose_effects
from flatfoot.fight.secrecy import held_by
from flatfoot.fight.state import TurnMarkers
from flatfoot.rules.creatures.action import Action
from flatfoot.rules.effect import Secrecy
from flatfoot.rules.refusal import Refusal
from flatfoot.rules.spells.granted_actions import is_spell_magic


class Concentrate(Command, frozen=True):
    who: int
    label: str

    def apply(self, draft: FightDraft) -> str:
        concentrate(draft, self.who, self.label)
        return f"concentration on {self.label}"


def remember_secret_label(draft: FightDraft, label: str, secrecy: Secrecy) -> None:
    if secrecy.hides:
        draft.set(secret_labels=draft.fight.secret_labels | {label.casefold(): secrecy})


def concentrate(draft: FightDraft, who: int, label: str, *, openly: bool = False) -> None:
    if not draft.rules.game.concentration:
        raise Refusal(f"{draft.rules.game.title} has no concentration.")
    if draft[who].state == "dead" or draft[who].has("incapacitated", draft.rules):
        raise Refusal(f"{draft[who].name} is incapacitated and cannot concentrate.")
    end_concentration(draft, who)
    _forget_earlier_spells(draft, who)
    secrecy = draft.secrets.named_in(label) | (Secrecy() if openly else draft.secrets.remembered(label, draft.fight))
    remember_secret_label(draft, label, secrecy)
    draft.change(who, concentration=label, concentration_secrecy=secrecy)
    draft.log(events.ConcentrationBegan(who, label))


def _forget_earlier_spells(draft: FightDraft, who: int) -> None:
    """Take its earlier concentrations out of the turn history, so that `back` cannot restore one beside the new."""

    def without_them(markers: TurnMarkers) -> TurnMarkers:
        expired = tuple(effect for effect in markers.expired if effect.holder != who)
        if markers.id == who:
            return replace(markers, expired=expired, concentration="", concentration_secrecy=None)
        return replace(markers, expired=expired)

    history = draft.fight.turn_history
    draft.set(turn_history=tuple(replace(past, markers=tuple(map(without_them, past.markers))) for past in history))


def end_concentration(draft: FightDraft, who: int) -> None:
    """End a combatant's concentration, and every effect that it kept going."""
    caster = draft[who]
    if not caster.concentration:
        return
    draft.change(who, concentration="", concentration_secrecy=None)
    draft.withdraw_all(lambda question: question.kind == "concentration" and question.who == who)
    draft.log(events.ConcentrationEnded(who, caster.concentration))
    for bearer in [bearer for bearer in draft.combatants.values() if bearer.effects]:
        lose_effects(draft, bearer.id, lambda effect: effect.holder == who)


def end_idle_concentration(draft: FightDraft) -> None:
    """End the concentration on each spell, or entry used on oneself, that the step has left with no effect."""
    for caster in [who for who in draft.combatants.values() if who.concentration]:
        if held_by(caster.id, draft.fight):
            continue
        cast = next((action for _, action in draft.used if action.name == caster.concentration), None)
        is_by_hand = events.ConcentrationBegan(caster.id, caster.concentration) in draft.events and not cast
        own = draft.before.combatants.get(caster.id, caster).effects
        was_held = any(
            effect.spell_level is not None or (effect.cause and effect in own)
            for effect in held_by(caster.id, draft.before)
        )
        if _took_on_nobody(cast, draft.events) if cast else was_held and not is_by_hand:
            end_concentration(draft, caster.id)


def _took_on_nobody(action: Action, logged: list[events.Event]) -> bool:
    """Return whether a spell whose outcomes are played had targets. With none, they are the GM's to settle."""
    tried = (events.SaveSettled, events.SavedByRule, events.Unaffected, events.ImmuneToEffect, events.Attacked)
    return bool(is_spell_magic(action) or action.attack) and any(isinstance(event, tried) for event in logged)
