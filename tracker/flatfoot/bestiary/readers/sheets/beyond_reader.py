"""D&D Beyond's characters, as its character service gives them."""

from collections.abc import Iterator
from functools import partial

from flatfoot.bestiary.parse5e.builder_5e import Printed
from flatfoot.bestiary.parse5e.sheet_facts import SheetFacts
from flatfoot.bestiary.readers.common.found_creatures import CreatureDraft, FoundInFile
from flatfoot.bestiary.readers.common.json_node import NOTHING, Node
from flatfoot.bestiary.readers.common.markup import SENSES, bonuses, class_named, distances
from flatfoot.bestiary.readers.sheets import beyond_entries as entries
from flatfoot.bestiary.readers.sheets.beyond_totals import BeyondCharacter, whole
from flatfoot.bestiary.readers.sheets.sheet_entries import class_levels
from flatfoot.bestiary.text.rules_text import CONDITIONS
from flatfoot.rules.creatures.action import Action
from flatfoot.rules.creatures.creature import SIZES
from flatfoot.rules.damage import TYPES
from flatfoot.rules.refusal import Refusal, quoted

_ARMORS = ("light-armor", "medium-armor", "heavy-armor", "shields")
_TINY = 2  # a `sizeId`
_SKILLS = {
    "str": "athletics",
    "dex": "acrobatics sleight-of-hand stealth",
    "int": "arcana history investigation nature religion",
    "wis": "animal-handling insight medicine perception survival",
    "cha": "deception intimidation performance persuasion",
}


def knows(record: Node) -> bool:
    return "baseHitPoints" in _character(record) and "classes" in _character(record)


def read(records: list[Node], file_name: str) -> FoundInFile:
    characters = [_character(record) for record in records]
    return FoundInFile("D&D Beyond", [CreatureDraft(one["name"].text, partial(_printed, one)) for one in characters])


def _character(record: Node) -> Node:
    return next((record[key] for key in ("data", "character") if record[key].mapping), record)


def _printed(record: Node) -> Printed:
    character = BeyondCharacter(record)
    if not character.level:
        raise Refusal("It has no class yet. Finish it in D&D Beyond first.")
    race, (ac, armor) = record["race"], character.armor_class()
    levels = class_levels((one["definition.name"].text, whole(one["level"])) for one in character.classes)
    features = list(entries.features(character))
    ability = next(filter(None, map(entries.casting_ability, character.classes)), "")
    subclasses = [one["subclassDefinition.name"].text for one in character.classes]
    return Printed(
        name=record["name"].text,
        character=True,
        class_name=next(iter(levels), None),
        level=character.level,
        size=dict(enumerate(SIZES, _TINY)).get(whole(race["sizeId"]), race["size"].text),
        kind=race["fullName"].text,
        ac=ac,
        hp=character.hit_points() if record["baseHitPoints"] or record["overrideHitPoints"] else None,
        wounds=whole(record["removedHitPoints"]),
        initiative=character.check("initiative", "dex"),
        speed=_speed(character),
        scores=character.scores,
        saves=bonuses((name, str(bonus)) for name, bonus in character.saves()),
        skills=bonuses(_skills(character)),
        vulnerable=_defenses(character, "vulnerability"),
        resist=_defenses(character, "resistance"),
        immune=_defenses(character, "immunity"),
        senses=distances(
            (sense, str(max(_most(character, kind, sense) for kind in ("set-base", "sense")))) for sense in SENSES
        ),
        perception=character.passive_perception(),
        attacks_per_turn=1 + _most(character, "set", "extra-attacks"),
        passages=_once_each([*entries.weapons(character), *features, *entries.spells(character)]),
        slots=_slots(character),
        unread=list(_unread(character)),
        sheet=SheetFacts(
            levels=levels,
            subclasses=list(filter(None, subclasses)),
            species=[race["fullName"].text],  # a variant lacks some traits of its base, and lists its own
            edition="2024" if character.is_revised else "2014",
            training=[one["subType"].text for one in character.having("proficiency", *_ARMORS)],
            uses={feature.name: feature.uses for feature in features if feature.uses},
            armor=armor,
            spell_dc=entries.caster(character, ability).dc if ability else None,
        ),
    )


def _once_each(actions: list[Action]) -> list[Action]:
    first: dict[tuple[bool, str], Action] = {}
    for action in actions:
        first.setdefault((action.kind == "spell", action.name.rpartition(": ")[2].casefold()), action)
    return list(first.values())


def _most(character: BeyondCharacter, kind: str, subject: str) -> int:
    return max((whole(one["value"]) for one in character.having(kind, subject)), default=0)


def _speed(character: BeyondCharacter) -> str:
    speeds = {name: whole(feet) for name, feet in character.record["race.weightSpeeds.normal"].items()}
    unarmored = () if character.items_worn(1, 2, 3, 4) else ("unarmored-movement",)
    if speeds.get("walk"):
        speeds["walk"] += character.bonus("speed", "speed-walking", *unarmored)
    return distances((name, str(feet)) for name, feet in speeds.items())


def _skills(character: BeyondCharacter) -> Iterator[tuple[str, str]]:
    for ability, skills in _SKILLS.items():
        for skill in skills.split():
            if character.having("proficiency", skill) or character.having("expertise", skill):
                yield skill.replace("-", " "), str(character.check(skill, ability))


def _defenses(character: BeyondCharacter, kind: str) -> str:
    """Return the damage types and conditions. One that holds only at times, as in a rage, is its feature's to give."""
    listed = (one for one in character.having(kind, *TYPES, *CONDITIONS) if not one["restriction"])
    return ", ".join(dict.fromkeys(one["subType"].text for one in listed))


def _slots(character: BeyondCharacter) -> tuple[int, ...]:
    """Return the slots of a sheet's one spellcasting class. The class data works out those of several."""
    casters = [
        one for one in character.classes if one["definition.canCastSpells"] or one["subclassDefinition.canCastSpells"]
    ]
    table = dict(enumerate(casters[0]["definition.spellRules.levelSpellSlots"])) if len(casters) == 1 else {}
    slots = [whole(count) for count in table.get(whole(casters[0]["level"]), NOTHING)] if table else []
    while slots and not slots[-1]:
        slots.pop()
    return tuple(slots)


def _unread(character: BeyondCharacter) -> Iterator[str]:
    for one in character.classes:
        if not class_named(name := one["definition.name"].text):
            yield f"The class {quoted(name)} is not known, so its features are only text."
    if not (character.record["baseHitPoints"] or character.record["overrideHitPoints"]):
        yield "The file has no hit points for it."
    if character.record["customDefenseAdjustments"]:
        yield "The resistances and immunities that its player added by hand were not read."
    if character.having("bonus", "dual-wield-armor-class"):
        yield "Its AC leaves out the bonus for two weapons."
