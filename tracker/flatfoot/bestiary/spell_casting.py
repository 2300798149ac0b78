"""The action that a given caster makes of a spell, from the spell's data."""

from functools import lru_cache

from msgspec.structs import replace

from flatfoot.bestiary.old_school_spells import old_school_cast, old_school_rules
from flatfoot.bestiary.spells import Spell
from flatfoot.rules.creatures.action import Action
from flatfoot.rules.damage import damage_text, parse_damage
from flatfoot.rules.dice import summed
from flatfoot.rules.editions import BASIC
from flatfoot.rules.spells.cast_rules import Cast, as_cast_by
from flatfoot.rules.spells.granted_actions import action_of
from flatfoot.rules.spells.spell_rules import SpellRules, spell_index, spell_rules

_CANTRIP_TIERS = (5, 11, 17)


def rules_for(spell: Spell) -> SpellRules | None:
    if spell.source == BASIC.source:
        return old_school_rules(spell.name)
    return spell_rules(spell.name, spell.level, spell.source)


@lru_cache(maxsize=2048)
def cast(
    spell: Spell,
    *,
    bonus: int | None,
    dc: int | None,
    level: int,
    slot: int = 0,
    modifier: int = 0,
    choice: str = "",
    strength: int = 0,
) -> Action:
    """Return the action of casting the spell.

    `level` is the caster's, which a cantrip grows with. `slot` casts it above its own level.
    """
    slot, known = max(slot, spell.level), rules_for(spell)
    if spell.source == BASIC.source:
        return old_school_cast(spell, level, slot)
    if not known:
        return Action(spell.name, "spell", slot=slot, concentration=spell.concentration)
    steps = (slot - spell.level) // known.every if spell.level else sum(level >= start for start in _CANTRIP_TIERS)
    longer = [seconds for least, seconds in sorted(known.durations.items()) if least <= slot]
    seconds = longer[-1] if longer else known.seconds or spell.seconds
    is_free = 0 < known.free_from <= slot or any(one.free for one in known.choices if one.name == choice)
    concentration = spell.concentration and not is_free
    casting = Cast(spell.name, bonus, dc, modifier, slot, steps, seconds, concentration, choice, strength)
    action = replace(action_of(as_cast_by(known, casting), "spell"), slot=slot, concentration=concentration)
    if action.save:
        return replace(action, save=replace(action.save, area=not known.targets))
    if darts := spell_index().darts.get(spell.name.casefold()):
        (dart,) = parse_damage(darts.damage)
        return replace(action, damage=damage_text((replace(dart, dice=summed([dart.dice] * (darts.count + steps))),)))
    shots = known.attack.shots + steps if known.attack and known.attack.shots else 0
    return replace(action, note=f"{shots} {known.attack.shot}") if known.attack and shots > 1 else action


def as_listed(action: Action) -> Action:
    """Return a spell as a stat block stores it: its numbers, without the rules that are looked up when it is cast."""
    save = action.save and replace(action.save, rules=())
    return replace(action, rules=(), save=save if save and save.dc is not None else None)
