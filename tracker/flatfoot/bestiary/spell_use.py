"""The spell that an action casts, its rules, and the action as a given caster casts it with a given slot.

All of it is looked up when needed, so a stored or edited creature casts as a bundled one does.
"""

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from msgspec.structs import replace

from flatfoot.bestiary import catalog
from flatfoot.bestiary.spell_casting import cast, rules_for
from flatfoot.bestiary.spells import Spell
from flatfoot.bestiary.text.prose import folded
from flatfoot.phrases import listed
from flatfoot.rules.combat.spell_dc import DC_BASE, assumed_spell_dc, casting_modifier
from flatfoot.rules.creatures.action import Action
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.damage import parse_damage
from flatfoot.rules.dice import Dice
from flatfoot.rules.editions import Edition
from flatfoot.rules.features.rule import Rule, When
from flatfoot.rules.refusal import Refusal, quoted, unknown
from flatfoot.rules.spells.cast_rules import with_more_dice
from flatfoot.rules.spells.granted_actions import is_spell_magic
from flatfoot.rules.spells.spell_rules import SpellRules

if TYPE_CHECKING:
    from flatfoot.bestiary.entries.spell_lists import Caster

HIGHEST_SLOT = 9
_CASTS_ONE = re.compile(
    r"The [\w’' -]{1,40}? (?:casts|uses Spellcasting to cast) (?:the )?([A-Za-z’'/ ]{1,40}?)(?: spell)?"
    r"(?: \(level \d version\))?(?: on itself)?(?:, (?=requiring|using|and it)| in response|\.)"
)
_SHOTS = re.compile(r"\d+ (?:rays|beams)")
_VERSION = re.compile(r"level ([1-9]) version|([1-9])\w\w[- ]level")


def spell_of(action: Action, source: str) -> Spell | None:
    """Return the bundled spell that an action is, or that it does nothing but cast."""
    if action.kind == "spell":
        return catalog.spell(action.name, source)
    casts = _casts_one(action.text) if action.kind != "trait" and " cast" in action.text else None
    return catalog.spell(casts[1], source) if casts else None


def is_cast_on_itself(action: Action) -> bool:
    casts = _casts_one(action.text) if " on itself" in action.text else None
    return bool(casts and " on itself" in casts[0])


def rules_of_spell(action: Action, source: str) -> SpellRules | None:
    spell = spell_of(action, source)
    return rules_for(spell) if spell else None


def rules_of_use(action: Action, source: str, when: When | None = None) -> list[Rule]:
    """Return the rules that using an action sets off: its own, or else its spell's with nobody's numbers."""
    spell = None if is_spell_magic(action) else spell_of(action, source)
    rules = cast(spell, bonus=None, dc=None, level=1).rules if spell else action.rules
    return [rule for rule in rules if when in (None, rule.when)]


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
        if entry.kind not in ("spell", "legendary") and (casts := spell_of(entry, source)):
            own.setdefault(folded(casts.name), entry)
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
    """Return a spell with its rules and rolls as this caster makes them. The numbers on record stay."""
    spell = spell_of(action, creature.source or source or game.source)
    known = rules_for(spell) if spell else None
    if not (spell and known) or (action.kind == "spell" and action.text and action.rolls):  # that one is the GM's own
        return action
    bonus, dc, level, modifier = caster_of(creature, game, action.text)
    made = cast(
        spell,
        bonus=action.attack.bonus if action.attack else bonus,
        dc=action.save.dc if action.save and action.save.dc else dc,
        level=level,
        slot=level_of(action, spell),
        modifier=modifier,
        choice=action.choice or _usual_choice(known, action, creature),
        strength=game.ability(creature, "str"),
    )
    if _damage_of(action) and _damage_of(made):
        made = _with_damage(made, _damage_of(action))
    is_one_shot = action.attack and not action.note  # of several rays, or all that there is
    note = "" if is_one_shot else "; ".join(filter(None, (_SHOTS.sub("", action.note).strip("; "), made.note)))
    rolls = {name: getattr(made, name) for name in ("attack", "save", "damage", "rules", "concentration")}
    return replace(action, note=note, **rolls)


def choices_of(action: Action, creature: Creature, game: Edition) -> list[str]:
    """Return the ways in which a spell can be cast, this caster's usual one first."""
    known = rules_of_spell(action, creature.source or game.source)
    return sorted(known.choice_names, key=lambda name: name != _usual_choice(known, action, creature)) if known else []


def _usual_choice(known: SpellRules, action: Action, creature: Creature) -> str:
    if noted := [one.name for one in known.choices if one.noted and one.noted in action.note.lower()]:
        return noted[0]
    return known.if_evil if "evil" in creature.alignment.lower().split() else ""


def with_choice(action: Action, source: str, choice: str) -> Action:
    """Return a spell with one of its choices, such as a type of damage. A unique start of its name will do."""
    known = rules_of_spell(action, source)
    if not (known and known.choice_names):
        raise Refusal(f"{action.name} has nothing to choose with “as”.")
    exact = [name for name in known.choice_names if name.casefold() == choice.casefold()]
    started = exact or [name for name in known.choice_names if name.casefold().startswith(choice.casefold())]
    if len(started) != 1:
        raise Refusal(f"{action.name} is cast as {listed(list(known.choice_names), 'or')}, not {quoted(choice)}.")
    return replace(_with_damage(action, ""), choice=started[0])


def with_slot(action: Action, creature: Creature, game: Edition, slot: int) -> Action:
    """Return the action as cast with a slot of this level. Damage that the GM has edited gains what the level adds."""
    spell = spell_of(action, creature.source or game.source)
    if not spell:
        if action.kind != "spell" and not action.slot:
            raise Refusal(f"{action.name} is not a spell, so it takes no slot.")
        return replace(action, slot=slot)
    if not spell.level:
        raise Refusal(f"{spell.name} is a cantrip, so it takes no slot.")
    if slot < (level := level_of(action, spell)):
        raise Refusal(f"{action.name} needs a slot of level {level} or higher, not {slot}.")
    bare = _with_damage(action, "")
    usual, raised = (with_numbers(one, creature, game) for one in (bare, replace(bare, slot=slot)))
    if not _damage_of(usual):
        return replace(action, slot=slot)
    if _damage_of(action) in ("", _damage_of(usual)):
        return raised
    before, after = (parse_damage(_damage_of(one))[0].dice for one in (usual, raised))
    more = (replace(after.groups[0], count=after.count - before.count),) if after.count > before.count else ()
    return _with_damage(raised, with_more_dice(_damage_of(action), Dice(more, after.modifier - before.modifier)))


def _damage_of(action: Action) -> str:
    return (action.attack or action.save or action).damage


def _with_damage(action: Action, damage: str) -> Action:
    if action.attack:
        return replace(action, attack=replace(action.attack, damage=damage))
    return replace(action, save=replace(action.save, damage=damage)) if action.save else replace(action, damage=damage)


@lru_cache(maxsize=1024)
def _casts_one(text: str) -> re.Match[str] | None:
    return _CASTS_ONE.match(text)
