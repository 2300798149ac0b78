"""The builder for B/X, Old-School Essentials and Basic Fantasy creatures, converted so that unarmored is AC 10."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from flatfoot.bestiary.building import BuiltCreature, FieldReader, Passage, Value, creature_name, stated
from flatfoot.bestiary.catalog_entry import BASIC_FANTASY_AC
from flatfoot.bestiary.checks.check_statline import statline_doubts
from flatfoot.bestiary.parse_bx.bx_attacks import BxAttacker, read_routine
from flatfoot.bestiary.parse_bx.bx_saves import is_single_save, read_saves, saving_level
from flatfoot.bestiary.text import header_values
from flatfoot.bestiary.text.prose import folded, paragraphs, signed, tidy
from flatfoot.bestiary.text.rules_text import ranges_as_dice
from flatfoot.rules.armor.printed_ac import split_ac
from flatfoot.rules.creatures.action import Action
from flatfoot.rules.creatures.creature import Creature, Resistance
from flatfoot.rules.damage import PHYSICAL
from flatfoot.rules.dice import parse_dice
from flatfoot.rules.editions import BASIC, flip_ac, hit_dice_attack_bonus
from flatfoot.rules.refusal import Refusal

HIT_DICE = re.compile(
    r"(?:[FCMTDEH]U?)?(?:(?P<part>[½¼]|1/[248]|0?\.\d{1,2}|<1)|(?P<count>\d{1,3})(?:d(?P<sides>\d{1,2}))?)(?![\dd])"
    r"\*{0,4}(?: ?(?P<modifier>\+ ?\d{1,2}|[-–−] ?\d{1,2})(?![\d×]))?\*{0,4}"
)

_BRACKETED = re.compile(r"\[ ?([-+–−]?\d{1,2})(?!\d)")
_POINTS = re.compile(
    r"(?<![-–\d])(\d{1,2}d\d{1,2}|\d{1,4}) ?(?:hp|hit points?)\b|\((?:hp|hit points):? ?(\d{1,4})", re.IGNORECASE
)
_RANGE_OF_POINTS = re.compile(r"\d{1,2}[-–]\d{1,2} ?(?:hp|hit points?)\b", re.IGNORECASE)
_WORN = {2: "leather", 4: "chain mail", 6: "plate"}
_ALIGNMENTS = {"l": "lawful", "n": "neutral", "c": "chaotic"}
_INCORPOREAL = frozenset({"ghost", "spectre", "specter", "wraith"})
_COLUMNS = "The table has a column for each of several creatures. Give each its own block: only one was read."
_WORST_MORALE, _BEST_MORALE = 2, 12
_POINTS_A_DIE = 4.5
_BEST_BONUS = 15  # in Swords & Wizardry
_PLAIN_AC = 11  # Basic Fantasy's, with no armor


class StatLine(Struct, kw_only=True):
    """A B/X creature's fields as printed. None or "" is not stated."""

    name: str
    source: str = ""
    basic_fantasy: bool = False  # its AC is ascending, with 11 for no armor
    ac: Value = None  # "6 [13]"; a lone number of 9 or less is descending
    hd: Value = None  # "4+1* (19hp)"
    level: Value = None  # stands in for hit dice
    hp: Value = None
    attacks: str = ""  # "2 × claw (1d4)", or "2 claws" with `damage`
    damage: str = ""
    thac0: Value = None  # "17 [+2]"
    movement: str = ""
    saves: str = ""  # "D12 W13 P14 B15 S16", "F4", "Fighter: 4" or one number for all
    morale: Value = None
    alignment: str = ""
    size: str = ""
    xp: Value = None
    lines: Mapping[str, str] = {}  # others, only to show
    traits: Sequence[Passage] = ()
    lore: str = ""
    unread: Sequence[str] = ()  # what its reader has already failed to understand
    original: str = ""  # the text that it was cut from, to check the result against
    where: range = range(0)  # its lines in that text, from 0
    count: str = ""  # how many are met, as written


class _HitDice(NamedTuple):
    measure: float
    dice: str
    hp: int
    bonus: int  # to attack


def build_bx(line: StatLine) -> BuiltCreature:
    """Return the creature that the stat line describes.

    Only a missing name is refused. Of a range, such as "5 to 12" hit dice, it takes the low end.
    """
    reader, name = FieldReader(), creature_name(line.name)
    reader.unread += line.unread
    reader.show("Hit Dice", line.hd)
    reader.show("Level", line.level)
    reader.show("Size", line.size)
    hit_dice = reader.read("Hit Dice", line.hd, _hit_dice) or reader.read("Level", line.level, _hit_dice)
    hp = reader.read("Hit Points", line.hp, lambda text: header_values.hit_points(text)[0])
    bonus = reader.read("THAC0", line.thac0, _attack_bonus)
    if bonus is None and hit_dice:
        # One saving throw marks Swords & Wizardry, whose monsters add their hit dice to an attack.
        bonus = min(int(hit_dice.measure), _BEST_BONUS) if is_single_save(stated(line.saves)) else hit_dice.bonus
    attacks = stated(line.attacks) or ("1" if stated(line.damage) else "")
    if bonus is None and attacks:
        level = saving_level(stated(line.saves))
        bonus = hit_dice_attack_bonus(level)
        reader.unread.append(f"It has neither a THAC0 nor hit dice, so it attacks as with {level} HD, at {bonus:+}.")
    shown = {"Attacks": line.attacks, "Damage": line.damage, "Movement": line.movement, "Saves": line.saves}
    for label, value in (shown | dict(line.lines)).items():
        reader.show(label, value)
    if not stated(line.morale).isdecimal():
        reader.show("Morale", line.morale)
    creature = Creature(
        name=name,
        source=line.source,
        size=reader.read("Size", line.size, header_values.size) or "medium",
        alignment=_ALIGNMENTS.get(alignment := tidy(line.alignment).lower(), alignment),
        lore=paragraphs(line.lore),
        hd=hit_dice.measure if hit_dice else None,
        hit_dice=hit_dice.dice if hit_dice else "",
        hp=hit_dice.hp if hp is None and hit_dice else hp,
        proficiency=bonus,
        xp=reader.read("XP", line.xp, lambda text: header_values.count(re.sub(r"^\d{1,2} HD ", "", text))),
        morale=reader.read("Morale", line.morale, _morale),
        saves=reader.read("Saves", line.saves, lambda text: read_saves(text, hit_dice.measure if hit_dice else None))
        or {},
        actions=(
            *(Action(tidy(trait.heading), "trait", paragraphs(trait.text)) for trait in line.traits),
            *(reader.read("Attacks", attacks, lambda text: _attacks(text, line, bonus or 0, hit_dice)) or ()),
        ),
    )
    if re.fullmatch(r"\d{1,2}(?: \d{1,2}){1,9}", stated(line.ac)):
        reader.unread.append(_COLUMNS)
    creature = reader.read("Armor Class", line.ac, lambda text: _with_armor_class(creature, text, line)) or creature
    if creature.ac is not None and (line.basic_fantasy or re.search(r"[a-z(/]", stated(line.ac))):
        reader.lines = {BASIC_FANTASY_AC if line.basic_fantasy else "Armor Class": stated(line.ac), **reader.lines}
    creature = replace(creature, lines=reader.lines)
    return BuiltCreature(creature, (*reader.unread, *statline_doubts(creature, line.original)))


def printed_attacks(creature: Creature, hit_dice: str) -> BuiltCreature:
    """Return a creature with only the entries that this one's lines of attacks and damage give."""
    attacks, damage = creature.lines.get("Attacks", ""), creature.lines.get("Damage", "")
    thac0 = None if creature.proficiency is None else flip_ac(creature.proficiency)
    return build_bx(
        StatLine(name=creature.name, hd=hit_dice, thac0=thac0, attacks=attacks, damage=damage, lore=creature.lore)
    )


def _hit_dice(text: str) -> _HitDice:
    points = _POINTS.search(ranges_as_dice(text) if _RANGE_OF_POINTS.match(text) else text)
    printed_bonus = re.search(r"\((?:AB )?(\+\d{1,2})\)", text.partition(" to ")[0])  # not that of a range's high end
    if points and points[1] and not points.start():
        dice = parse_dice(points[1])
        worth = float(round(dice.average / _POINTS_A_DIE)) if dice.average > 2 * _POINTS_A_DIE else 0.25
        return _HitDice(worth, str(dice) if dice.groups else "", dice.average, hit_dice_attack_bonus(worth))
    if not (found := HIT_DICE.match(re.sub(r"\*-\d{1,2}\*", "", text))):
        raise Refusal("it is not hit dice, such as 3+1")
    count, modifier = int(found["count"] or 0), signed(found["modifier"] or "0")
    if -modifier > count:  # "5-12" is a range
        modifier = 0
    sides = int(found["sides"] or (8 if count else 2 if found["part"] in ("¼", "1/4", "1/8") else 4))
    measure = float(count) if count > 1 or sides >= 8 else 0.5 if sides > 2 else 0.25
    dice = parse_dice(f"{count or 1}d{sides}{modifier:+}")
    hp = parse_dice(points[1] or points[2]).average if points else max(1, dice.average)
    # B/X's attack table counts "4+1" as more than four hit dice.
    bonus = signed(printed_bonus[1]) if printed_bonus else hit_dice_attack_bonus(measure + (modifier > 0) / 2)
    return _HitDice(measure, str(dice), hp, bonus)


def _morale(text: str) -> int:
    if text[0] == "+" or not _WORST_MORALE <= (score := header_values.count(text)) <= _BEST_MORALE:
        raise Refusal("it is not a score for 2d6")
    return score


def _attack_bonus(text: str) -> int:
    if ascending := _BRACKETED.search(text):
        return signed(ascending[1])
    return header_values.whole_number(text) if text[0] in "+-–−0" else flip_ac(header_values.whole_number(text))


def _attacks(text: str, line: StatLine, bonus: int, hit_dice: _HitDice | None) -> list[Action]:
    touch = bool(_INCORPOREAL & set(folded(line.name).split()))
    attacker = BxAttacker(bonus, int(hit_dice.measure) if hit_dice else 0, touch, line.lore)
    return [] if text.lower().startswith(("none", "no attack")) else read_routine(text, stated(line.damage), attacker)


def _with_armor_class(creature: Creature, text: str, line: StatLine) -> Creature:
    """Return the creature with the AC that the text gives.

    Basic Fantasy marks "(m)" or "(s)" for what only magic or silver harms, and "(11)" for what wears armor.
    """
    first = header_values.whole_number(header_values.first_ac(text))
    if both := _BRACKETED.search(text):
        ac = first if first > 10 else signed(both[1])
    else:
        ac = first - 1 if line.basic_fantasy else BASIC.ascending(first)
    if mark := re.search(r"\(([ms])\)", text):
        unless = ("magic", "silvered") if mark[1] == "s" else ("magic",)
        creature = replace(creature, immune=tuple(Resistance(kind, unless) for kind in PHYSICAL))
    worn = first - _PLAIN_AC
    if line.basic_fantasy and f"({_PLAIN_AC})" in text and (armor := _WORN.get(worn - worn % 2)):
        creature = replace(creature, armor=armor, shield=bool(worn % 2))
    return split_ac(creature, ac, BASIC)
