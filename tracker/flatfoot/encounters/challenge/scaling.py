"""Scaling a creature to another rating. Each number moves as the typical creature's does, so it keeps its character."""

import re
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from flatfoot.bestiary.catalog_entry import BASIC_FANTASY_AC
from flatfoot.bestiary.describe import rating_text
from flatfoot.bestiary.played.compile_riders import with_compiled_actions
from flatfoot.encounters.challenge import ratings
from flatfoot.encounters.challenge.ratings import DAMAGE_FIELDS, Typical
from flatfoot.fight import events
from flatfoot.fight.command import Command
from flatfoot.fight.draft import FightDraft
from flatfoot.phrases import signed
from flatfoot.rules.creatures.action import Action
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.damage import damage_text, parse_damage
from flatfoot.rules.dice import MAX_DICE, MAX_NUMBER, Dice, Group, parse_dice
from flatfoot.rules.editions import Edition
from flatfoot.rules.hit_points import max_hp
from flatfoot.rules.refusal import Refusal

_SMALLER_DICE = (12, 10, 8, 6, 4, 3, 2, 1)
_NEAR_ENOUGH = 0.15  # dice with no modifier get one only if they would be further off than this
_DICE = r"(?P<average>\d+ \()?(?P<dice>\b\d{1,3}d\d{1,3}(?: ?[-+−–] ?\d{1,3}\b)?)(?P<after>\)? (?:\w+ )?damage)?"


class Scale(Command, frozen=True):
    """Gives combatants the numbers of another rating. The wounded keep their share of their hit points."""

    who: tuple[int, ...]
    rating: float

    def apply(self, draft: FightDraft) -> str:
        game = draft.rules.game
        for old in [draft[who] for who in self.who]:
            if old.character:
                raise Refusal(f"{old.name} is a character, and has a level instead of a rating.")
            new = replace(old, creature=scaled(old.creature, self.rating, game))
            before, after = max_hp(old, draft.rules), max_hp(new, draft.rules)
            if before and after:
                new = replace(new, lost=min(round(old.lost * after / before), after - 1) if old.up else after)
            draft.put(new)
            draft.log(events.Mentioned(old.id))
            rating = ratings.measure_of(new.creature, game), rating_text(self.rating)
            draft.log(events.FactsChanged((rating, ("hp", str(new.creature.hp)), ("ac", str(new.creature.ac or 10)))))
        return f"scaling {draft.names(self.who)}"


def original(creature: Creature, game: Edition) -> Creature:
    """Return the stat block that it was scaled from, or itself if it was not, or has been edited since."""
    first, rating = creature.unscaled, ratings.rating_of(creature, game)
    return first if first and rating is not None and _scaled(first, rating, game) == creature else creature


def scaled(creature: Creature, rating: float, game: Edition) -> Creature:
    """Return the creature at another rating. Scaling it back gives exactly what it was."""
    first = original(creature, game)
    if first.hp is None:
        raise Refusal(f"{creature.name} has no hit points to scale. Give them first, as hp=20.")
    if rating == getattr(first, ratings.measure_of(first, game)):
        return first
    rows = ratings.typical_rows(first, game)
    if rating not in [row.rating for row in rows]:
        lowest = ", ".join(rating_text(row.rating) for row in rows if row.rating < 1)
        raise Refusal(f"A rating is {lowest} or a whole number up to {rows[-1].rating:g}, not {rating:g}.")
    return _scaled(first, rating, game)


def differences(old: Creature, new: Creature) -> list[tuple[str, str, str]]:
    """Return the main numbers that differ between two versions of a creature: a name, the old and the new."""

    def numbers(creature: Creature) -> dict[str, str]:
        attack, dc = ratings.best_attack_bonus(creature), ratings.best_dc(creature)
        return {
            "Hit points": str(creature.hp),
            "AC": str(creature.ac),
            "To hit": f"{attack or 0:+}",
            "Damage a round": f"{ratings.damage_per_round(creature):.0f}",
            "DC": str(dc),
        }

    after = numbers(new)
    return [(name, before, after[name]) for name, before in numbers(old).items() if before != after[name]]


def _scaled(creature: Creature, rating: float, game: Edition) -> Creature:
    rows, measure = ratings.typical_rows(creature, game), ratings.measure_of(creature, game)
    old, new = ratings.nearest_row(rows, ratings.rating_of(creature, game) or 0), ratings.nearest_row(rows, rating)
    change = _Change(old, new, moves_dcs=measure == "cr")
    hp = max(1, min(MAX_NUMBER, round((creature.hp or 1) * new.hp / old.hp)))
    hit_dice = _hit_dice_for(creature.hit_dice, hp)
    armor = round(new.ac - old.ac) if creature.ac is not None else 0
    if measure == "cr":
        training = Creature("", cr=rating).proficiency_bonus - Creature("", cr=old.rating).proficiency_bonus
        saving = training
    else:
        training, saving = change.attack, round(new.save - old.save)
    actions = with_compiled_actions(replace(creature, actions=tuple(map(change.entry, creature.actions)))).actions
    saves = {name: number + saving for name, number in creature.saves.items()}
    return replace(
        creature,
        hp=hp,
        hit_dice=hit_dice,
        ac=creature.ac and creature.ac + armor,
        remainder=creature.remainder + armor,
        saves=saves,
        proficiency=None if creature.proficiency is None else creature.proficiency + training,
        xp=new.xp,
        actions=actions,
        lines=_lines_for(creature, saves, armor, rating, change),
        overrides=replace(creature.overrides, max_hp={}),
        unscaled=replace(creature, unscaled=None),
        **{measure: rating},
    )


def _hit_dice_for(printed: str, hp: int) -> str:
    """Return dice of the printed size whose average is the new hit points."""
    dice = parse_dice(printed or "0")
    if not dice.groups:
        return ""
    count = max(1, min(MAX_DICE, round(dice.count * hp / max(dice.mean, 1))))
    rolled = Dice((Group(count, dice.groups[0].sides),))
    return str(rolled.plus(hp - rolled.average))


def _lines_for(
    creature: Creature, saves: dict[str, int], armor: int, rating: float, change: "_Change"
) -> dict[str, str]:
    """Return the printed lines, with the numbers that have changed."""
    lines = {name: text for name, text in creature.lines.items() if name != "Saves" or saves == creature.saves}
    for name in lines.keys() & {"Armor Class", BASIC_FANTASY_AC}:
        lines[name] = re.sub(r"\b\d\d?\b", lambda number: str(int(number[0]) + armor), lines[name])
    for name in lines.keys() & {"Attacks", "Damage"}:
        lines[name] = change.prose(lines[name], creature.actions)
    if "Saving Throws" in lines:
        lines["Saving Throws"] = ", ".join(f"{name.capitalize()} {bonus:+}" for name, bonus in saves.items())
    if "Hit Dice" in lines:
        lines["Hit Dice"] = rating_text(rating)
    return lines


class _Change:
    """What one scaling does to the numbers in a stat block's entries, and to their text."""

    def __init__(self, old: Typical, new: Typical, *, moves_dcs: bool) -> None:
        self.attack, self._damage = round(new.attack - old.attack), new.damage / old.damage
        self._dc = round(new.save - old.save) if moves_dcs else 0

    def entry(self, action: Action) -> Action:
        """Return the entry with its new numbers. A spell keeps its dice, since they are the spell's."""
        changed: Action = self._record(action, dice=action.kind != "spell")
        if changed.attack:
            changed = replace(changed, attack=replace(changed.attack, bonus=changed.attack.bonus + self.attack))
        return changed if action.kind == "spell" else replace(changed, text=self.prose(action.text, action))

    def prose(self, text: str, record: object) -> str:
        """Return text with its new DCs, attack bonuses and damage. `record` holds the damage that was read from it."""
        texts = [value for name, value in ratings.fields_in(record) if name in DAMAGE_FIELDS and isinstance(value, str)]
        known = {part.dice for damage in texts for part in parse_damage(damage)}

        def with_new_dice(found: re.Match[str]) -> str:
            try:
                dice = parse_dice(found["dice"])
            except Refusal:
                return found[0]
            if dice not in known and not found["after"]:
                return found[0]
            new = self._dice(dice)
            average = f"{new.average} (" if found["average"] else ""
            return f"{average}{Dice(new.groups)}{signed(new.modifier)}{found['after'] or ''}"

        text = re.sub(_DICE, with_new_dice, text)
        text = re.sub(r"(?<=\bDC )\d\d?\b", lambda dc: str(max(1, int(dc[0]) + self._dc)), text)
        bonus = r"[-+−]\d\d?(?= to hit)|(?<=Attack Roll: )[-+−]\d\d?"
        return re.sub(bonus, lambda found: f"{int(found[0].replace('−', '-')) + self.attack:+}", text)

    def _record(self, value: Any, *, dice: bool) -> Any:
        if isinstance(value, tuple):
            return tuple(self._record(inner, dice=dice) for inner in value)
        if not isinstance(value, Struct):
            return value
        fields = {name: self._record(inner, dice=dice) for name, inner in asdict(value).items()}
        for name, inner in fields.items():
            if name in ("dc", "escape") and type(inner) is int and inner:
                fields[name] = max(1, inner + self._dc)
            elif dice and name in DAMAGE_FIELDS and isinstance(inner, str):
                fields[name] = damage_text(tuple(replace(p, dice=self._dice(p.dice)) for p in parse_damage(inner)))
        return replace(value, **fields)

    def _dice(self, dice: Dice) -> Dice:
        """Return dice like these, whose average is scaled. A plain number stays."""
        if len(dice.groups) != 1 or dice.groups[0].kept != dice.count:
            return dice
        wanted, sides = max(1.0, dice.mean * self._damage), dice.groups[0].sides
        in_dice = wanted - max(0, dice.modifier) * min(self._damage, self._damage**0.5)
        count = max(1, min(MAX_DICE // 4, round(in_dice / ((sides + 1) / 2))))
        if count == 1:
            sides = next(size for size in (sides, *_SMALLER_DICE) if size <= sides and (size + 1) / 2 <= wanted)
        rolled = Dice((Group(count, sides),))
        if not dice.modifier and abs(rolled.mean - wanted) <= _NEAR_ENOUGH * wanted:
            return rolled
        return rolled.plus(round(wanted - rolled.mean))
