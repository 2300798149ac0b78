"""What a player may see of their own character. It is worked out as if the effects that are secret were not there."""

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.fight.effects.limited_uses import costs
from flatfoot.fight.secrecy import VEIL, players_see, players_see_spell
from flatfoot.fight.state import Fight
from flatfoot.rules.armor.defenses import defense_name, defense_text, defenses
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.combatant import Combatant, flat_footed
from flatfoot.rules.effect import Effect, inflicted, ready_made
from flatfoot.views.effect_meaning import meaning
from flatfoot.views.player_view import countdown

_REASONS = {"hasn't acted": "you haven't acted yet", "surprised": "you are surprised", "GM's call": "the GM says so"}


class SheetNumber(Struct, frozen=True):
    name: str
    text: str
    detail: str  # its arithmetic
    stressed: bool = False  # an ordinary attack rolls against it now


class SheetEffect(Struct, frozen=True):
    title: str
    text: str = ""
    rounds: int | None = None


class Uses(Struct, frozen=True):
    name: str
    left: int
    most: int


class CharacterSheet(Struct, frozen=True):
    numbers: tuple[SheetNumber, ...]
    flat_footed: str  # a sentence, while it is
    effects: tuple[SheetEffect, ...]
    uses: tuple[Uses, ...]


def character_sheet(who: Combatant, fight: Fight) -> CharacterSheet:
    """Return the sheet. `fight` is as the players saw it last."""
    known = as_known(who, fight)
    caught = bool(who.up and flat_footed(who, fight.rules, fight.round))
    reason = flat_footed(known, fight.rules, fight.round)
    sentence = f"Flat-footed: {_REASONS.get(reason, reason)}" if reason else "Flat-footed"
    return CharacterSheet(_numbers(known, fight, caught), sentence if caught else "", _effects(who, fight), _uses(who))


def as_known(who: Combatant, fight: Fight) -> Combatant:
    """Return a character with only the effects that its player knows of, under the names that they know."""
    effects: list[Effect] = []
    for effect in who.effects:
        sight = players_see(effect, who, fight)
        effects += [inflicted(name.lower(), fight.rules.game) for name in sight.conditions]
        if sight.title:
            effects.append(effect if sight.title == effect.title else replace(effect, label=VEIL))
    return replace(who, effects=tuple(effects))


def _numbers(who: Combatant, fight: Fight, caught: bool) -> tuple[SheetNumber, ...]:
    rules = fight.rules
    found, name = defenses(who, rules), defense_name(rules)
    listed = [(name[0].upper() + name[1:], found.normal, not caught)]
    if rules.touch:
        listed.append(("Touch", found.touch, False))
    if rules.flat_footed:
        listed.append(("Flat-footed", found.flat, caught))
    numbers = [SheetNumber(name, defense_text(parts, rules), str(parts), stressed) for name, parts, stressed in listed]
    if (figure := system_of(rules).figure(who, rules)) and figure.text:
        numbers.append(SheetNumber(system_of(rules).figure_name, figure.text, figure.detail))
    return tuple(numbers)


def _effects(who: Combatant, fight: Fight) -> tuple[SheetEffect, ...]:
    effects = []
    for effect in who.effects:
        sight = players_see(effect, who, fight)
        effects += [
            SheetEffect(name, meaning(inflicted(name.lower(), fight.rules.game), fight)) for name in sight.conditions
        ]
        if sight.title:
            text = _meaning(effect, fight) if sight.title == effect.title else ""
            effects.append(SheetEffect(sight.title, text, countdown(effect, fight)))
    if who.concentration:
        named = players_see_spell(who, fight)
        effects.append(SheetEffect(f"Concentrating on {who.concentration}" if named else "Concentrating"))
    return tuple({effect.title: effect for effect in effects}.values())


def _meaning(effect: Effect, fight: Fight) -> str:
    """What an enemy's entry gave has that stat block's words and numbers, so only a common effect's are told."""
    source = fight.combatants.get(effect.source or 0)
    if source and source.character:
        return meaning(effect, fight)
    common = None if effect.condition else ready_made().get(effect.label.casefold())
    rules = common.effect.rules if common else () if effect.cause else effect.rules
    return meaning(replace(effect, note="", rules=rules), fight)


def _uses(who: Combatant) -> tuple[Uses, ...]:
    supplies = {key: most for action in who.creature.actions for key, _, most in costs(who, action) if most}
    slots = {f"#slot {level}": (level, most) for level, most in enumerate(who.creature.slots, 1) if most}
    named = [(f"Level {level} slots", key, most) for key, (level, most) in slots.items()]
    named += [
        (key[1:].capitalize() if key[0] == "#" else key, key, most)
        for key, most in supplies.items()
        if key not in slots
    ]
    return tuple(Uses(name, max(0, most - who.spent.get(key, 0)), most) for name, key, most in named)
