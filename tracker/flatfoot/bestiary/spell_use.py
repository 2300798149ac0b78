"""The spell that an action casts, its rules, and the action as a given caster casts it with a given slot.

All of it is looked up when needed, so a stored or edited creature casts as a bundled one does.
"""

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from msgspec.structs import replace

from flatfoot.bestiary import catalog
from flatfoot.bestiary.spells import Spell
from flatfoot.bestiary.text.prose import folded
from flatfoot.phrases import listed
from flatfoot.rules.combat.spell_dc import DC_BASE, assumed_spell_dc, casting_modifier
from flatfoot.rules.creatures.action import Action
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.editions import Edition
from flatfoot.rules.features.rule import Rule, When
from flatfoot.rules.features.spell_rules import SpellRules, cast_rule, spell_rules
from flatfoot.rules.refusal import Refusal, quoted, unknown

if TYPE_CHECKING:
    from flatfoot.bestiary.entries.spell_lists import Caster

HIGHEST_SLOT = 9
_CASTS_ONE = re.compile(
    r"The [\w’' -]{1,40}? (?:casts|uses Spellcasting to cast) (?:the )?([A-Za-z’'/ ]{1,40}?)(?: spell)?"
    r"(?: \(level \d version\))?(?: on itself)?(?:, (?=requiring|using|and it)| in response|\.)"
)
_VERSION = re.compile(r"level ([1-9]) version|([1-9])\w\w[- ]level")


def spell_of(action: Action, source: str) -> Spell | None:
    """Return the bundled spell that an action is, or that it does nothing but cast."""
    if action.kind == "spell":
        return catalog.spell(action.name, source)
    casts = _casts_one(action.text) if action.kind != "trait" and " cast" in action.text else None
    return catalog.spell(casts[1], source) if casts else None


def is_cast_on_itself(action: Action, spell: Spell) -> bool:
    casts = _casts_one(action.text)
    return spell.lines.get("Range", "").startswith("Self") or bool(casts and " on itself" in casts[0])


def rules_of_spell(action: Action, source: str) -> SpellRules | None:
    spell = spell_of(action, source)
    return spell_rules(spell.name, source) if spell else None


def rules_of_use(action: Action, source: str, when: When | None = None) -> list[Rule]:
    """Return the rules that using an action sets off, which are its spell's or its own wording's."""
    spell = rules_of_spell(action, source)
    return [rule for rule in (spell.rules if spell else action.rules) if when in (None, rule.when)]


def rules_as_cast(action: Action, creature: Creature, game: Edition) -> tuple[Rule, ...]:
    """Return an action's rules. Those of a spell get its caster's DC and modifier, and what its slot adds."""
    source = creature.source or game.source
    spell, rules = spell_of(action, source), rules_of_use(action, source)
    if not spell and action.kind == "trait" and action.slot:  # it takes a slot of any level
        return tuple(cast_rule(rule, None, 0, action.slot - 1) for rule in rules)
    if not (spell and rules):
        return tuple(rules)
    caster, above = caster_of(creature, game, action.text), level_of(action, spell) - spell.level
    return tuple(cast_rule(rule, caster.dc, caster.modifier, above) for rule in rules)


def level_of(action: Action, spell: Spell) -> int:
    """Return the level at which an action casts its spell."""
    version = _VERSION.search(action.note if action.kind == "spell" else f"{action.note} {action.text}")
    return max(spell.level, action.slot, int(version[1] or version[2]) if version else 0)


def caster_of(creature: Creature, game: Edition, entry: str = "") -> "Caster":
    """Return the spellcasting numbers that an entry or the stat block states, or else those that its scores give."""
    from flatfoot.bestiary.entries.spell_lists import stated_caster  # a launch needs no parser

    stated = stated_caster(creature, entry)
    dc = stated.dc or assumed_spell_dc(creature, game)
    bonus = dc - DC_BASE if stated.bonus is None else stated.bonus
    return stated._replace(dc=dc, bonus=bonus, modifier=stated.modifier or casting_modifier(creature, game))


def spell_named(name: str, creature: Creature, game: Edition) -> Action:
    """Return the creature's own way to cast a spell, or else the bundled spell. A unique start of a name will do."""
    source, key = creature.source or game.source, folded(name)
    own = {folded(action.name): action for action in creature.actions if action.kind == "spell"}
    for entry in creature.actions:
        if entry.kind not in ("spell", "legendary") and (cast := spell_of(entry, source)):
            own.setdefault(folded(cast.name), entry)
    if key not in own and not catalog.spell(name, source):
        started = [one for one in own if one.startswith(key)]
        started = started or [one for one in catalog.spellbook(source) if one.startswith(key)]
        if len(started) > 1:
            raise Refusal(f"{quoted(name)} could be {listed([one.title() for one in started], 'or')}.")
        key = started[0] if started else key
    if key in own:
        return own[key]
    if spell := catalog.spell(key, source):
        return bare_spell(spell)
    raise unknown("spell", name, catalog.spell_names(source))


def search_spells(words: str, creature: Creature, game: Edition) -> list[Spell]:
    """Return the bundled spells whose names have these words: first those that start so, and the creature's own."""
    source, key = creature.source or game.source, folded(words)
    own = {spell.name for action in creature.actions if (spell := spell_of(action, source))}
    found = {name: spell for name, spell in catalog.spellbook(source).items() if all(w in name for w in key.split())}
    order = sorted(found, key=lambda name: (name != key, not name.startswith(key), found[name].name not in own, name))
    return [found[name] for name in order]


def bare_spell(spell: Spell) -> Action:
    """Return a spell as an action with no numbers, so that they follow its caster's level and scores."""
    return Action(spell.name, "spell", slot=spell.level, concentration=spell.concentration)


def with_numbers(action: Action, creature: Creature, game: Edition, source: str = "") -> Action:
    """Return a spell with the rolls that this caster makes of it. Those on record stay, unless rules replace them."""
    source = creature.source or source or game.source
    if (known := rules_of_spell(action, source)) and any(rule.when == "use" for rule in known.rules):
        return replace(action, attack=None, save=None, damage="") if action.rolls else action
    spell = None if action.rolls or action.text else spell_of(action, source)
    if not spell or not re.search(r"spell attack|saving throw|darts|when you cast the spell", spell.text):
        return action
    from flatfoot.bestiary.spell_casting import cast  # a launch needs no parser

    bonus, dc, level, modifier = caster_of(creature, game)
    made = cast(spell, bonus=bonus, dc=dc, level=level, slot=level_of(action, spell), modifier=modifier)
    if not made.rolls:
        return action
    return replace(action, attack=made.attack, save=made.save, damage=made.damage, note=action.note or made.note)


def with_slot(action: Action, source: str, slot: int) -> Action:
    """Return the action as cast with a slot of this level, with the dice, rays or darts that the level adds."""
    spell = spell_of(action, source)
    if not spell:
        if action.kind != "spell" and not action.slot:
            raise Refusal(f"{action.name} is not a spell, so it takes no slot.")
        return replace(action, slot=slot)
    if not spell.level:
        raise Refusal(f"{spell.name} is a cantrip, so it takes no slot.")
    if slot < (level := level_of(action, spell)):
        raise Refusal(f"{action.name} needs a slot of level {level} or higher, not {slot}.")
    from flatfoot.bestiary.spell_casting import raised  # a launch needs no parser

    return replace(raised(action, spell, level, slot), slot=slot)


@lru_cache(maxsize=1024)
def _casts_one(text: str) -> re.Match[str] | None:
    return _CASTS_ONE.match(text)
