"""The entries that every kind of sheet has: weapons, features and spells, with the sheet's own numbers."""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec.structs import replace

from flatfoot.bestiary import catalog
from flatfoot.bestiary.describe import attack_text
from flatfoot.bestiary.readers.common.markup import class_named
from flatfoot.bestiary.text.prose import tidy
from flatfoot.rules.creatures.action import Action, AttackStats, Kind, Save
from flatfoot.rules.damage import damage_text, parse_damage, with_first_dice


class Caster(NamedTuple):
    bonus: int | None
    dc: int | None
    level: int
    source: str = "srd51"  # whose wording of a spell it uses


def class_levels(classes: Iterable[tuple[str, int]]) -> dict[str, int]:
    """Return the levels by key of the class table. A class that the table lacks is left out."""
    return {key: level for name, level in classes if level > 0 and (key := class_named(name))}


def weapon_entry(name: str, attack: AttackStats, kind: Kind = "action") -> Action:
    return Action(tidy(name) or "Attack", kind, attack_text(attack), attack=attack)


def bundled_spell(name: str, caster: Caster) -> Action | None:
    if not catalog.spell(name, caster.source):
        return None
    return catalog.spell_action(name, caster.source, bonus=caster.bonus, dc=caster.dc, level=caster.level)


def damage_of(spell: Action) -> str:
    roll = spell.attack or spell.save
    return roll.damage if roll else ""


def with_damage(spell: Action, damage: str) -> Action:
    """Return a spell that attacks or forces a save, with the sheet's damage."""
    if spell.attack:
        return replace(spell, attack=replace(spell.attack, damage=damage))
    return replace(spell, save=replace(spell.save, damage=damage)) if spell.save else spell


def grown(damage: str, times: int) -> str:
    """Return a cantrip's damage with that many times its first dice."""
    parts = parse_damage(damage)
    if times <= 1 or not (parts and parts[0].dice.groups):
        return damage
    first = parts[0].dice.groups[0]
    return damage_text(with_first_dice(parts, parts[0].dice.replacing(0, replace(first, count=first.count * times))))


def cantrip_tier(level: int) -> int:
    return 1 + (level >= 5) + (level >= 11) + (level >= 17)


def own_spell(name: str, text: str, caster: Caster, *, attack: str, save: str, damage: str) -> Action:
    """Return a spell that the SRD lacks. `attack` is "melee", "ranged" or "", and `save` an ability or ""."""
    spell = Action(tidy(name), "spell", text)
    if attack and caster.bonus is not None:
        forms = ("ranged", "spell") if attack == "ranged" else ("spell",)
        return replace(spell, attack=AttackStats(caster.bonus, damage, forms))  # type: ignore[arg-type]
    if save and caster.dc is not None:
        half = bool(damage) and ("half as much" in text or "half damage" in text.lower())
        area = "ach creature" in text
        return replace(spell, save=Save(save, caster.dc, damage, half=half, area=area, magical=True))
    return spell
