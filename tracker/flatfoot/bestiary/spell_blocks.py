"""The stat blocks that spells print, such as a draconic spirit's, filled in with their caster's numbers."""

from functools import cache, lru_cache

from flatfoot.bestiary.spell_use import caster_of
from flatfoot.rules.armor.systems.registry import system_of
from flatfoot.rules.combatant import Combatant
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.features.rule import Affliction
from flatfoot.rules.hit_points import max_hp
from flatfoot.rules.record import Record, table
from flatfoot.rules.ruleset import RuleSet

_COUNTS = ("no", "one", "two", "three", "four")


class Term(Record, frozen=True, rename="kebab"):
    """A number of a stat block that depends on the casting."""

    base: int = 0
    per_level: int = 0
    plus_modifier: bool = False


class SpellBlock(Record, frozen=True, rename="kebab"):
    """rules/spells/stat-blocks.toml explains the fields."""

    text: str
    forms: dict[str, dict[str, str | Term]]
    numbers: dict[str, Term] = {}
    effects: tuple[Affliction, ...] = ()
    only_one: bool = False
    stays: bool = False

    def creature(self, form: str, caster: Combatant, level: int, rules: RuleSet) -> Creature:
        bonus, dc, _, modifier = caster_of(caster.creature, rules.game)
        blanks: dict[str, object] = {"level": level, "bonus": f"{bonus:+}", "dc": dc}
        blanks["half_level"] = _COUNTS[min(level // 2, len(_COUNTS) - 1)]
        blanks["casters_hp"] = (max_hp(caster, rules) or 1) * system_of(rules).scale
        for name, value in {**self.numbers, **self.forms[form]}.items():
            if isinstance(value, Term):
                blanks[name] = value.base + value.per_level * level + value.plus_modifier * modifier
            else:
                blanks[name] = value.format_map(blanks)
        return _parsed(f"{form}\n{self.text.format_map(blanks)}")


@cache
def _blocks() -> dict[str, SpellBlock]:
    blocks = table("spells/stat-blocks", dict[str, list[SpellBlock]])["blocks"]
    return {form: block for block in blocks for form in block.forms}


def spell_block(name: str) -> SpellBlock | None:
    return _blocks().get(name)


@lru_cache(maxsize=64)
def _parsed(text: str) -> Creature:
    from flatfoot.bestiary.parse5e.builder_5e import build  # a launch needs no parser
    from flatfoot.bestiary.parse5e.find_blocks import find_statblocks

    return build(next(find_statblocks(text))).creature
