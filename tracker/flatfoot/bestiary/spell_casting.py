"""The action that a given caster makes of a spell, read from the spell's text."""

import re
from functools import lru_cache

from msgspec.structs import replace

from flatfoot.bestiary.spells import Spell
from flatfoot.bestiary.text.prose import NUMBERS, sentences
from flatfoot.bestiary.text.rules_text import DICE, find_save, imposed_conditions, plain_damage, read_save
from flatfoot.rules.creatures.action import Action, AttackStats, Form, Rider
from flatfoot.rules.damage import damage_text, parse_damage
from flatfoot.rules.dice import Dice, parse_dice, summed
from flatfoot.rules.features.spell_rules import darts_of

_ATTACK = re.compile(r"\bmakes? (?:a|one) (melee|ranged) spell attack", re.IGNORECASE)
_SCALING = re.compile(
    r"At Higher Levels\.|Using a Higher-Level Spell Slot\.|Cantrip Upgrade\.|Th\w+ spell’s damage incr"
)
_PER_SLOT = re.compile(rf"damage[^.]{{0,60}} increases by ({DICE}) for (?:each|every) (two )?(?:spell )?slot level")
_PER_TIER = re.compile(rf"damage increases by ({DICE}) when you reach")
_DARTS = re.compile(r"create (\w+) glowing darts")
_MODIFIER = re.compile(rf"(\w+) damage equal to ({DICE}) (?:\+|plus) your spellcasting ability modifier")
_RAYS = re.compile(r"(?:create|hurl) (\w+) (?:fiery )?rays")
_AT_ONCE = re.compile(r"takes ([^.]{1,40}) when you cast the spell")
_INCIDENTAL = re.compile(r"saving throw to avoid the spell|who targets the warded")
_CANTRIP_TIERS = (5, 11, 17)
_TOUCH_AT_RANGE = ("chill touch",)


def cast(spell: Spell, *, bonus: int | None, dc: int | None, level: int, slot: int = 0, modifier: int = 0) -> Action:
    """Return the action of casting the spell.

    `level` is the caster's, which a cantrip grows with. `slot` casts it above its own level.
    """
    return _cast(spell, bonus, dc, level, max(slot, spell.level), modifier)


def raised(action: Action, spell: Spell, level: int, slot: int) -> Action:
    """Add what a higher slot gives to an action that casts a spell at `level`. An edited number keeps its edit."""
    more = _extra_dice(spell, 0, slot)[len(_extra_dice(spell, 0, level)) :]
    if darts := darts_of(action):
        (part,) = parse_damage(action.damage)
        count = darts + slot - level
        dice = Dice((replace(part.dice.groups[0], count=count),), count)
        return replace(action, damage=damage_text((replace(part, dice=dice),)))
    if action.rays and _RAYS.search(spell.text):
        return replace(action, note=action.note.replace(f"{action.rays} rays", f"{action.rays + slot - level} rays"))
    if action.attack:
        return replace(action, attack=replace(action.attack, damage=_with_extra_dice(action.attack.damage, more)))
    if action.save:
        return replace(action, save=replace(action.save, damage=_with_extra_dice(action.save.damage, more)))
    return replace(action, damage=_with_extra_dice(action.damage, more))


@lru_cache(maxsize=2048)
def _cast(spell: Spell, bonus: int | None, dc: int | None, level: int, slot: int, modifier: int) -> Action:
    action = Action(spell.name, "spell", slot=slot, concentration=spell.concentration)
    effect = _MODIFIER.sub(rf"\2{modifier:+} \1 damage", _SCALING.split(spell.text)[0])
    more = _extra_dice(spell, level, slot)
    if darts := _DARTS.search(effect):
        (dart,) = parse_damage(plain_damage(effect))
        count = NUMBERS[darts[1]] + slot - spell.level
        dice = Dice(tuple(replace(g, count=g.count * count) for g in dart.dice.groups), dart.dice.modifier * count)
        return replace(action, damage=damage_text((replace(dart, dice=dice),)))
    if attack_words := _ATTACK.search(effect):
        if bonus is None or not _rolls_at_once(spell, effect, attack_words):
            return action
        attack = _attack(spell, attack_words[1].lower(), effect[attack_words.end() :], bonus, dc, more)
        return replace(action, attack=attack, note=_rays_note(spell, level, slot))
    if at_once := _AT_ONCE.search(effect):
        return replace(action, damage=_with_extra_dice(plain_damage(at_once[1]), more))
    asked = find_save(effect, needs_dc=False)
    if (
        dc is not None
        and asked
        and _rolls_at_once(spell, effect, asked)
        and (save := read_save(effect, needs_dc=False))
    ):
        return replace(action, save=replace(save, dc=dc, damage=_with_extra_dice(save.damage, more)))
    return action


def _rolls_at_once(spell: Spell, effect: str, roll: re.Match[str]) -> bool:
    """Return whether the spell is cast in a turn, and asks for its roll at once rather than among options."""
    quick = "action" in spell.lines.get("Casting Time", "").lower()
    optional = re.search(r"following (?:effects|functions)|ways:|in either of", effect[: roll.start()])
    random = re.search(r"roll (?:a |1)d8|accumulated damage|base damage", effect)
    return quick and effect.count("\n", 0, roll.start()) <= 2 and not (optional or random or _INCIDENTAL.search(effect))


def _rays_note(spell: Spell, level: int, slot: int) -> str:
    """Return a note such as "3 rays" for a spell whose rays or beams are each an attack."""
    if (rays := _RAYS.search(spell.text)) and rays[1] in NUMBERS:
        return f"{NUMBERS[rays[1]] + slot - spell.level} rays"
    beams = 1 + sum(level >= start for start in _CANTRIP_TIERS)
    return f"{beams} beams" if beams > 1 and "two beams at" in spell.text else ""


def _attack(spell: Spell, reach: str, rest: str, bonus: int, dc: int | None, more: list[Dice]) -> AttackStats:
    hit = next((line for line in sentences(rest)[:3] if re.search(r"\bhits?\b", line, re.IGNORECASE)), "")
    asked = find_save(hit, needs_dc=False)
    save = read_save(rest, needs_dc=False) if asked else None
    conditions = () if asked else imposed_conditions(hit)
    riders = [Rider(" and ".join(conditions).capitalize(), conditions=conditions)] if conditions else []
    riders += [Rider(f"{save.ability.title()} save", save=replace(save, dc=dc))] if save and dc is not None else []
    marks: dict[Form, bool] = {
        "ranged": reach == "ranged",
        "spell": True,
        "touch": spell.lines.get("Range") == "Touch" or spell.name.lower() in _TOUCH_AT_RANGE,
    }
    damage = _with_extra_dice(plain_damage(hit[: asked.start()] if asked else hit), more)
    return AttackStats(bonus, damage, tuple(form for form, marked in marks.items() if marked), tuple(riders))


def _extra_dice(spell: Spell, level: int, slot: int) -> list[Dice]:
    if tier := _PER_TIER.search(spell.text):
        return [parse_dice(tier[1])] * sum(level >= start for start in _CANTRIP_TIERS)
    step = _PER_SLOT.search(spell.text)
    return [parse_dice(step[1])] * ((slot - spell.level) // (2 if step[2] else 1)) if step else []


def _with_extra_dice(damage: str, more: list[Dice]) -> str:
    """Return the damage with the extra dice added to its first part."""
    if not (damage and more):
        return damage
    first, *others = parse_damage(damage)
    return damage_text((replace(first, dice=summed([first.dice, *more])), *others))
