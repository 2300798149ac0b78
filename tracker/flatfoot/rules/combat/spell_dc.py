"""A caster's spell save DC. Its spell attack bonus is 8 less."""

from flatfoot.rules.creatures.character_classes import classes
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.editions import Edition

DC_BASE = 8
_MENTAL = ("int", "wis", "cha")


def spell_dc(creature: Creature, game: Edition) -> int | None:
    """Return the DC of its own spells, or the one that its stated class, level and casting score give."""
    stated = _casting_ability(creature) in creature.scores and creature.level
    return assumed_spell_dc(creature, game) if stated else _printed_dc(creature)


def assumed_spell_dc(creature: Creature, game: Edition) -> int:
    """Return `spell_dc` with defaults for what is not stated. With no casting class, the best mental score counts."""
    return _printed_dc(creature) or DC_BASE + creature.proficiency_bonus + casting_modifier(creature, game)


def casting_modifier(creature: Creature, game: Edition) -> int:
    return game.ability(creature, assumed_casting_ability(creature, game))


def assumed_casting_ability(creature: Creature, game: Edition) -> str:
    """Return the ability of its casting class, or else its best mental one."""
    return _casting_ability(creature) or max(_MENTAL, key=lambda name: game.ability(creature, name))


def _casting_ability(creature: Creature) -> str:
    """Return that of the casting class in which it has most levels."""
    own = sorted(creature.levels, key=lambda name: -creature.levels[name]) or [creature.class_name or ""]
    return next((known.casts for name in own if (known := classes().get(name)) and known.casts), "")


def _printed_dc(creature: Creature) -> int | None:
    if creature.spell_dc is not None:
        return creature.spell_dc
    spells = [action for action in creature.actions if action.kind == "spell"]
    saves = [spell.save.dc for spell in spells if spell.save and spell.save.dc]
    attacks = [DC_BASE + spell.attack.bonus for spell in spells if spell.attack]
    return next(iter(saves + attacks), None)
