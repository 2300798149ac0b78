"""Revising stored secrecy. Only revealing someone, or `shown`, lifts any; hiding someone adds to it."""

from collections.abc import Callable

from msgspec.structs import replace

from flatfoot.fight.draft import FightDraft
from flatfoot.fight.secrecy import Secrets, concentration_secrecy, secrecy_of
from flatfoot.fight.state import Fight, TurnMarkers
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.effect import Effect, Secrecy

# Takes an effect and its secrecy, and returns its new secrecy. A concentration comes as an effect with only a label.
Revision = Callable[[Effect, Secrecy], Secrecy]


def follow_disguises(draft: FightDraft, before: Fight) -> None:
    """Revise the secrecy of every effect if this step concealed, revealed, aliased or renamed anyone."""
    was, now = _disguises(before), _disguises(draft.fight)
    if was == now:
        _keep_old_concentration(draft, before)
        return
    everyone = draft.combatants.values()
    revealed = {who.id for who in everyone if not who.concealed}
    unmasked = {who.id for who in everyone if not who.alias}
    changed = Secrets(draft.fight, only={who for who in now if was.get(who) != now[who]})

    def revised(effect: Effect, secrecy: Secrecy) -> Secrecy:
        return secrecy.without(revealed, unmasked) | changed.given_away_by(effect) | changed.aliased_source(effect)

    named = {label: secrecy for label in labels_in_use(draft.fight) if (secrecy := changed.named_in(label)).hides}
    if named.keys() - draft.fight.secret_labels.keys():
        draft.set(secret_labels=named | draft.fight.secret_labels)
    # Those who came in this step count too, for the effects of format 1 that came back with them.
    _revise(draft, revised, replace(before, combatants=draft.combatants | before.combatants))


def decide_old_effects(draft: FightDraft) -> None:
    """Store the secrecy of format 1's effects and concentration, while those whom it depends on are still here."""
    _revise(draft, lambda _, secrecy: secrecy, replace(draft.fight, combatants=dict(draft.combatants)))


def show_label(draft: FightDraft, label: str) -> None:
    """Lift a label's secrecy on everyone who bears it, as far as `shown` does."""
    key = label.casefold()

    def revised(effect: Effect, secrecy: Secrecy) -> Secrecy:
        if effect.label.casefold() != key:
            return secrecy
        return replace(draft.secrets.given_away_by(effect), secret=secrecy.secret)

    _revise(draft, revised, draft.fight)
    draft.set(veils={other: veil for other, veil in draft.fight.veils.items() if other != key})


def labels_in_use(fight: Fight) -> set[str]:
    """Return the case-folded labels of everyone's effects and concentration."""
    everyone = fight.combatants.values()
    labels = {effect.label for who in everyone for effect in who.effects} | {who.concentration for who in everyone}
    return {label.casefold() for label in labels}


def _disguises(fight: Fight) -> dict[int, tuple[object, ...]]:
    hidden = (who for who in fight.combatants.values() if who.concealed or who.alias)
    return {who.id: (who.concealed, who.alias, who.nickname, who.creature.name) for who in hidden}


def _keep_old_concentration(draft: FightDraft, before: Fight) -> None:
    """Store that a concentration of format 1 was secret, if this step took away what made it so."""
    for who in [who for who in draft.combatants.values() if who.concentration and who.concentration_secrecy is None]:
        old = before.combatants.get(who.id, who)
        secrecy = concentration_secrecy(old, before)
        if old.concentration and secrecy.hides and not concentration_secrecy(who, draft.fight).hides:
            draft.change(who.id, concentration_secrecy=secrecy)


def _revise(draft: FightDraft, revision: Revision, then: Fight) -> None:
    """Revise every stored secrecy, even for `back`. `then` decides for format 1's effects."""

    def effects(active_effects: tuple[Effect, ...]) -> tuple[Effect, ...]:
        revised = ((effect, revision(effect, secrecy_of(effect, then))) for effect in active_effects)
        return tuple(replace(e, secrecy=new) if new.hides or e.secrecy is not None else e for e, new in revised)

    def concentration(who: Combatant) -> Secrecy | None:
        return revision(Effect(who.concentration), concentration_secrecy(who, then)) if who.concentration else None

    def revised_markers(old: TurnMarkers) -> TurnMarkers:
        who = Combatant(old.id, concentration=old.concentration, concentration_secrecy=old.concentration_secrecy)
        return replace(old, expired=effects(old.expired), concentration_secrecy=concentration(who))

    def combatant(who: Combatant) -> Combatant:
        return replace(who, effects=effects(who.effects), concentration_secrecy=concentration(who))

    for who in [who for who in draft.combatants.values() if who.effects or who.concentration]:
        if (new := combatant(who)) != who:
            draft.put(new)
    fight = draft.fight
    turn_history = tuple(
        replace(past, markers=tuple(map(revised_markers, past.markers))) for past in fight.turn_history
    )
    if turn_history != fight.turn_history:
        draft.set(turn_history=turn_history)
    labels = {label: revision(Effect(label), secrecy) for label, secrecy in fight.secret_labels.items()}
    if labels != fight.secret_labels:
        draft.set(secret_labels={label: secrecy for label, secrecy in labels.items() if secrecy.hides})
