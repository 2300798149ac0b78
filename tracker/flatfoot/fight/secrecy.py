"""Deciding, as an effect is given, whom it would give away; and what the players then see of it."""

import re
from collections.abc import Iterable

from msgspec import Struct

from flatfoot.fight.state import Fight
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.effect import Effect, Secrecy, ready_made
from flatfoot.rules.initiative_kinds import initiative_of

VEIL = "Effect"  # stands in for a label that would give away someone under an alias
_FOR_GOOD = (0,)  # nobody's id, so no revealing lifts it
_COMMON = {"the", "and", "form"}


class Sight(Struct, frozen=True):
    """What the players see of an effect."""

    title: str = ""  # empty if they do not see the effect itself
    conditions: tuple[str, ...] = ()  # what they see in its place: those that its bearer feels, with no countdown


def players_see(effect: Effect, bearer: Combatant, fight: Fight) -> Sight:
    """Return what the players see of an effect on this bearer. Every screen and label asks here."""
    if bearer.concealed or effect.only_grants or not effect.is_seen(on_character=bearer.character):
        return Sight()
    secrecy = secrecy_of(effect, fight)
    if secrecy.concealed:
        felt = (effect.title,) if effect.condition else effect.includes
        return Sight(conditions=tuple(name.capitalize() for name in felt))
    return Sight(VEIL if secrecy.aliased else effect.title)


def players_see_spell(who: Combatant, fight: Fight) -> bool:
    """Whether the players may read what this combatant concentrates on."""
    return who.character and not who.alias and not who.concealed and not concentration_secrecy(who, fight).hides


def secrecy_of(effect: Effect, fight: Fight) -> Secrecy:
    """Return the stored decision, or make one for an effect of format 1, which has none."""
    if effect.secrecy is not None:
        return effect.secrecy
    secrets = Secrets(fight)
    unexplained = Secrecy(_FOR_GOOD if effect.unexplained else ())
    return secrets.given_away_by(effect) | unexplained | _old_veil(effect.label, fight)


def concentration_secrecy(who: Combatant, fight: Fight) -> Secrecy:
    """Return the stored decision, or make one for a concentration of format 1."""
    if who.concentration_secrecy is not None:
        return who.concentration_secrecy
    held = held_by(who.id, fight)
    # A label of the GM's own that holds nothing may have held a secret whose bearer has gone.
    doubtful = not held and who.concentration.casefold() not in ready_made()
    secret = Secrecy(secret=doubtful or any(effect.seen is False for effect in held))
    return Secrets(fight).named_in(who.concentration) | secret | _old_veil(who.concentration, fight)


def held_by(holder: int, fight: Fight) -> list[Effect]:
    """Return the effects, on anyone, that this one's concentration keeps going."""
    return [effect for who in fight.combatants.values() for effect in who.effects if effect.holder == holder]


def has_own_label(effect: Effect) -> bool:
    """Whether its label is the GM's or a stat block's. Anyone could have caused a condition or a common spell."""
    return not effect.condition and effect.label.casefold() not in ready_made()


def is_in_plain_sight(who: Combatant | None) -> bool:
    return bool(who and not who.concealed and not who.alias)


def _old_veil(label: str, fight: Fight) -> Secrecy:
    veil = fight.veils.get(label.casefold())
    if veil is None:
        return Secrecy()
    return Secrecy(aliased=_FOR_GOOD) if veil else Secrecy(concealed=_FOR_GOOD)


class Secrets:
    """Those who are concealed or under an alias, and what would give them away. `only` narrows it to some ids."""

    def __init__(self, fight: Fight, only: set[int] | None = None) -> None:
        self._everyone = fight.combatants.values()
        hidden = (who for who in self._everyone if who.concealed or who.alias)
        self._hidden = {who.id: who for who in hidden if only is None or who.id in only}
        self._named: dict[str, Secrecy] = {}

    def decide(self, effect: Effect, fight: Fight, *, openly: bool = False) -> Secrecy:
        """Return the secrecy of an effect that is given now. `shown` leaves only what `given_away_by` finds.

        One that is given `openly`, by someone in plain sight, owes nothing to an earlier secret of the same label.
        """
        secrecy = self.given_away_by(effect)
        if effect.seen:
            return secrecy
        sources = [effect.source]
        if effect.source == fight.turn and effect.holder is None and initiative_of(fight.rules).by_side:
            sources = [who.id for who in self._hidden.values() if fight.acting(who)]  # any of the side may have done it
        caused = self._of(sources, veiled=has_own_label(effect))
        return secrecy | caused | (Secrecy() if effect.condition or openly else self.remembered(effect.label, fight))

    def aliased_source(self, effect: Effect) -> Secrecy:
        """Return the effect's source if that goes by an alias, and the label could give it away."""
        return Secrecy(aliased=self._of([effect.source], veiled=has_own_label(effect) and not effect.seen).aliased)

    def given_away_by(self, effect: Effect) -> Secrecy:
        """Return those whom the effect points to by its holder, its countdown or the words of its label."""
        secrecy = self._of([effect.holder, effect.ends.anchor if effect.ends else None], veiled=False)
        return secrecy if effect.condition else secrecy | self.named_in(effect.label)

    def remembered(self, label: str, fight: Fight) -> Secrecy:
        """Return the secrecy that this label had when it was last given."""
        return fight.secret_labels.get(label.casefold(), Secrecy()) | _old_veil(label, fight)

    def named_in(self, label: str) -> Secrecy:
        """Return those whose name, or a word or an action of theirs that the players do not know, is in the label."""
        if not self._hidden:
            return Secrecy()
        if label not in self._named:
            known = [who for who in self._everyone if not who.alias and not who.concealed]
            aliases = {who.alias.casefold() for who in self._everyone if who.alias and not who.concealed}
            names, actions = _names(known) | aliases, _actions(known)
            kinds = {(who.creature.name, who.nickname): who for who in self._hidden.values()}
            named = {kind for kind, who in kinds.items() if _is_named(who, label.casefold(), names, actions)}
            ids = [who.id for who in self._hidden.values() if (who.creature.name, who.nickname) in named]
            self._named[label] = self._of(ids, veiled=True)
        return self._named[label]

    def _of(self, ids: Iterable[int | None], *, veiled: bool) -> Secrecy:
        found = [self._hidden[who] for who in ids if who is not None and who in self._hidden]
        concealed = tuple(who.id for who in found if who.concealed)
        return Secrecy(concealed, tuple(who.id for who in found if who.alias and veiled))


def _is_named(who: Combatant, label: str, known_names: set[str], known_actions: set[str]) -> bool:
    names = _names([who]) - known_names
    if any(name in label if len(name) > 2 else name in re.findall(r"\w+", label) for name in names):
        return True
    if label in ready_made():  # anyone can cast Shield, even near a shield guardian
        return False
    words = tuple(_words(names) - _words(known_names) - _COMMON)
    if any(word.startswith(words) for word in _words([label])):
        return True
    return any(action in label for action in _actions([who]) - known_actions)


def _names(combatants: list[Combatant]) -> set[str]:
    return {name.casefold() for name in {n for who in combatants for n in (who.creature.name, who.nickname)} if name}


def _words(names: Iterable[str]) -> set[str]:
    return {word for name in names for word in re.findall(r"[^\W\d]{3,}", name)}


def _actions(combatants: list[Combatant]) -> set[str]:
    creatures = {who.creature.name: who.creature for who in combatants}.values()
    return {a.name.casefold() for creature in creatures for a in creature.actions if a.name and a.kind != "spell"}
