"""Forms, such as polymorph and Wild Shape: the kinds in forms.toml, and the stat block that one gives."""

import re
from functools import cache
from typing import Literal

from msgspec.structs import replace

from flatfoot.rules.creatures.action import Action
from flatfoot.rules.creatures.creature import ABILITIES, Creature
from flatfoot.rules.editions import Edition
from flatfoot.rules.record import Record, table

PLAIN_FORM = "Form"
_Kept = Literal["mind", "class", "spells", "saves", "shared-saves", "higher-saves", "type", "legend", "self"]
_MIND = ("int", "wis", "cha")
_MIND_SKILLS = {
    **dict.fromkeys(("arcana", "history", "investigation", "nature", "religion"), "int"),
    **dict.fromkeys(("animal handling", "insight", "medicine", "perception", "survival"), "wis"),
    **dict.fromkeys(("deception", "intimidation", "performance", "persuasion"), "cha"),
}
_SKILL_BONUS = re.compile(rf"\b({'|'.join(_MIND_SKILLS)}) ([-+]\d{{1,2}})\b", re.IGNORECASE)
_PASSIVE = re.compile(r"(?<=passive Perception )\d+", re.IGNORECASE)
_CLASS_FIELDS = ("class_name", "levels", "features", "forgotten", "uses", "spell_dc", "extras")
_BODY_FIELDS = (
    *("size", "ac", "armor", "armor_magic", "shield", "shield_magic", "natural", "dodge", "deflection"),
    *("remainder", "unnamed", "inferred_dex"),
)


class FormKind(Record, frozen=True, rename="kebab"):
    """One way to take a form. forms.toml explains the fields."""

    name: str
    hit_points: Literal["separate", "temporary", "kept"]
    source: str = ""
    types: tuple[str, ...] = ()  # of the creatures that are offered first; the GM may choose any
    keeps: tuple[_Kept, ...] = ()
    ends_with_temp: bool = False  # it ends when the temporary hit points are gone
    temp_per_level: dict[str, int] = {}  # temporary hit points, by class
    no_gain: bool = False  # a further form of the kind has no more hit points than the last has left
    ends_when: str = ""  # a condition


class Form(Record, frozen=True):
    """A form that a combatant is in, with what it gets back afterwards."""

    name: str  # of the creature whose shape it has
    kind: FormKind
    own: Creature
    lost: int = 0  # by the true form
    scale: int = 1  # the book's hit points to one of those
    marks: int = 0
    steps: int = 0


@cache
def form_kinds(source: str) -> dict[str, FormKind]:
    """Return an edition's kinds of form, by their case-folded names."""
    kinds = table("forms", dict[str, list[FormKind]])["forms"]
    return {kind.name.casefold(): kind for wanted in ("", source) for kind in kinds if kind.source == wanted}


def shaped(own: Creature, shape: Creature, kind: FormKind, game: Edition) -> Creature:
    """Return the stat block of a creature in another's shape. It keeps its name, its level and its worth in XP."""
    shape = replace(shape, actions=_without(shape.actions, "legendary", "lair"), legendary=0)
    new = _as_itself(own, shape) if "self" in kind.keeps else replace(shape, proficiency=shape.proficiency_bonus)
    new = replace(new, name=own.name, character=own.character, alignment=own.alignment, level=own.level, xp=own.xp)
    new = replace(new, shield=bool(new.shield))  # of a character, one that is not stated would be a guess
    if kind.hit_points != "separate":
        new = replace(new, hp=own.hp, hit_dice=own.hit_dice)
    if "mind" in kind.keeps:
        scores = {ability: score for ability, score in new.scores.items() if ability not in _MIND}
        new = replace(new, scores=scores | {ability: own.scores[ability] for ability in _MIND if ability in own.scores})
        if "self" not in kind.keeps:
            new = _with_minds_skills(new, shape, (own.perception or 0) if "saves" in kind.keeps else 0, game)
    if "class" in kind.keeps:
        new = replace(new, proficiency=own.proficiency_bonus, **{name: getattr(own, name) for name in _CLASS_FIELDS})
    if "saves" in kind.keeps:
        new = replace(new, saves=_better_saves(own, shape, new, game))
        new = replace(new, saves=new.saves | _printed_saves(own, shape, new, kind, game))
    if "type" in kind.keeps:
        new = replace(new, kind=own.kind or ("humanoid" if own.character else ""))
    if "spells" in kind.keeps:
        spells = (action for action in own.actions if action.kind == "spell")
        new = replace(new, actions=(*_without(new.actions, "spell"), *spells), slots=own.slots)
    if "legend" in kind.keeps:
        kept = (a for a in own.actions if a.kind == "lair" or (a.kind == "trait" and a.uses) or a.name == kind.name)
        new = replace(new, actions=(*new.actions, *kept))
    return new


def _without(actions: tuple[Action, ...], *kinds: str) -> tuple[Action, ...]:
    return tuple(action for action in actions if action.kind not in kinds)


def _as_itself(own: Creature, shape: Creature) -> Creature:
    """Return the creature with the shape's body, and with those of its entries that it lacks."""
    scores = own.scores | {ability: shape.scores[ability] for ability in ("str", "dex") if ability in shape.scores}
    gained = (action for action in shape.actions if not own.action(action.name))
    body = {name: getattr(shape, name) for name in _BODY_FIELDS}
    return replace(own, scores=scores, actions=(*own.actions, *gained), **body)


def _with_minds_skills(new: Creature, shape: Creature, own_passive: int, game: Edition) -> Creature:
    """Return the form with the shape's skills moved to the scores that it has, and the better passive Perception."""
    gain = {ability: game.ability(new, ability) - game.ability(shape, ability) for ability in _MIND}

    def moved(skill: re.Match[str]) -> str:
        return f"{skill[1]} {int(skill[2]) + gain[_MIND_SKILLS[skill[1].casefold()]]:+d}"

    passive = max(own_passive, shape.perception + gain["wis"] if shape.perception is not None else 0)
    lines = dict(new.lines)
    if "Skills" in lines:
        lines["Skills"] = _SKILL_BONUS.sub(moved, lines["Skills"])
    if "Senses" in lines and passive:
        lines["Senses"] = _PASSIVE.sub(str(passive), lines["Senses"])
    return replace(new, lines=lines, perception=passive or None)


def _better_saves(own: Creature, shape: Creature, new: Creature, game: Edition) -> dict[str, int]:
    """Return the stated saves of both, each as its proficiency added to the score that the form has."""
    saves: dict[str, int] = {}
    for creature in (own, shape):
        for ability in (ability for ability in ABILITIES if ability in creature.saves):
            bonus = creature.saves[ability] - game.ability(creature, ability) + game.ability(new, ability)
            saves[ability] = max(bonus, saves.get(ability, bonus))
    return saves


def _printed_saves(own: Creature, shape: Creature, new: Creature, kind: FormKind, game: Edition) -> dict[str, int]:
    """Return the saves for which the shape's stat block has the higher number, where this kind of form takes that."""
    shared = own.saves.keys() & shape.saves.keys() if "shared-saves" in kind.keeps else set()
    abilities = [ability for ability in ABILITIES if ability in shared or "higher-saves" in kind.keeps]
    printed = {ability: shape.saves.get(ability, game.ability(shape, ability)) for ability in abilities}
    return {name: bonus for name, bonus in printed.items() if bonus > new.saves.get(name, game.ability(new, name))}
