"""Checks what a sentence says against the record that the fight plays. Each check is a group's name in a wording."""

import re
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from flatfoot.bestiary.played.shape_notes import shape_need
from flatfoot.bestiary.played.wordings import with_own_name
from flatfoot.bestiary.spell_use import level_of, spell_of
from flatfoot.bestiary.spells import Spell
from flatfoot.bestiary.text.prose import NUMBERS, folded, signed, singulars
from flatfoot.rules.creatures.action import Action, AttackStats, Rider, Save
from flatfoot.rules.creatures.creature import Creature
from flatfoot.rules.damage import TYPES, UNTYPED, parse_damage
from flatfoot.rules.dice import Dice, parse_dice
from flatfoot.rules.features.common_rules import regeneration_in
from flatfoot.rules.refusal import Refusal
from flatfoot.rules.spells.spell_rules import darts_of, spell_index

_AMOUNT = re.compile(rf"(?:\d+ ?\()?(\d*d\d+(?:r\d+)?(?:min\d+)?(?: ?[-+] ?\d+)?|\d+)\)?(?: ({'|'.join(TYPES)}))?")
_GROWTH = re.compile(r"damage increases by (\d+d\d+)")
_MINUTES = re.compile(r"\b(\d{1,3}) minute")
_LISTED_SPELL = re.compile(r"([^,()]+)(?:\(([^()]*)\))?")
_COUNTS = NUMBERS | {"a": 1, "an": 1}
_CANTRIP_STEPS = range(4)
_FORMS = {"magical": "magic", "range": "ranged"}
_NO_SAVE = Save("")
_NO_ATTACK = AttackStats(0)


class Entry(NamedTuple):
    """An entry with what its sentences may refer to. `spell` is set while a spell's own text is being classed."""

    action: Action
    creature: Creature
    spell: Spell | None = None

    @property
    def attack(self) -> AttackStats:
        return self.action.attack or _NO_ATTACK

    @property
    def save(self) -> Save:
        """The saving throw that using it asks for, at once or after a hit."""
        if self.action.attack:
            return next((rider.save for rider in self.action.attack.riders if rider.save), _NO_SAVE)
        return (self.extra.save if self.extra else self.action.save) or _NO_SAVE

    @property
    def extra(self) -> Rider | None:
        """What the GM can tick for a hit, if the entry is a trait such as a charge."""
        extras = self.creature.extras if self.action.kind == "trait" else ()
        return next((rider for rider in extras if rider.label == self.action.name), None)

    @property
    def levels_above(self) -> int:
        """How many levels above its own the spell is cast."""
        return level_of(self.action, self.spell) - self.spell.level if self.spell else 0

    @property
    def has_higher_slot(self) -> bool:
        """Whether the caster may have a higher slot for it."""
        slot, slots = self.action.slot, self.creature.slots
        return bool(slot and not self.action.uses and (any(slots[slot:]) or not any(slots)))


def holds(claim: str, words: str, entry: Entry) -> bool:
    try:
        return bool(CHECKS[claim](words, entry))
    except Refusal:  # dice past the limits
        return False


def _same_damage(words: str, recorded: str, entry: Entry) -> bool:
    """Return whether the record has the printed damage, or a spell's as it grows with the slot or the caster."""
    printed = [(parse_dice(dice), kind or UNTYPED) for dice, kind in _AMOUNT.findall(words)]
    parts = [(part.dice, part.type) for part in parse_damage(recorded)]
    growth = _GROWTH.search(entry.spell.text) if entry.spell else None
    if not (growth and entry.spell and parts):
        return printed == parts
    (dice, kind), step = printed[0], parse_dice(growth[1])
    steps = [entry.levels_above] if entry.spell.level else _CANTRIP_STEPS
    grown = any(_faces(parts[0][0]) == _faces(dice, *[step] * times) for times in steps)
    return grown and kind == parts[0][1] and printed[1:] == parts[1:]


def _faces(*rolls: Dice) -> tuple[Counter[int], int]:
    """Return how many dice of each size the rolls have together, and their modifier."""
    dice: Counter[int] = Counter()
    for group in (group for roll in rolls for group in roll.groups):
        dice[group.sides] += group.count
    return dice, sum(roll.modifier for roll in rolls)


def _failure_damage(words: str, entry: Entry) -> bool:
    text = entry.spell.text if entry.spell else entry.action.text
    return _same_damage(words, entry.save.damage, entry) and (not entry.save.half or "half" in text.lower())


def _conditions(words: str) -> set[str]:
    return set(words.split(" and "))


def _repeats(_: str, entry: Entry) -> bool:
    """Each condition gets a save of its own, so one save ends the effect only if there is one condition."""
    return entry.save.repeats and len(entry.save.conditions) == 1


def _lasts(words: str, entry: Entry) -> bool:
    """Only an action's own save that is repeated gets a duration: the first minutes of its text, or its spell's."""
    if entry.action.attack or not entry.save.repeats:
        return False
    if entry.spell:
        return not words and entry.action.kind == "spell" and bool(_MINUTES.search(entry.spell.lines["Duration"]))
    return entry.action.kind != "spell" and _MINUTES.findall(entry.action.text)[:1] == [words]


def _count(word: str) -> int:
    return int(word) if word.isdecimal() else _COUNTS.get(word, 0)


def _routine(words: str, entry: Entry) -> bool:
    """Return whether a list such as "one with its bite and two with its claws" is just what the routine makes."""
    steps = entry.creature.routine_steps(entry.action)
    listed: Counter[str] = Counter()
    for item in re.split(r",? and |, ", words):
        first, _, rest = item.removeprefix("makes ").partition(" ")
        times = 1 + rest.endswith(" twice") if first == "uses" else _count(first)
        name = re.sub(r"^(?:attacks? )?(?:with )?(?:its |his |her )?| attacks?$| twice$", "", rest)
        step = next((step for step in steps if _same_name(name, step.name)), None)
        if not (step and times):
            return False
        listed[step.name] += times
    return listed == Counter(step.name for step in steps)


def _same_name(words: str, name: str) -> bool:
    return bool(set(singulars(folded(words))) & set(singulars(folded(name))))


def _spell_named(name: str, creature: Creature) -> Action | None:
    return next((a for a in creature.actions if a.kind == "spell" and folded(a.name) == folded(name)), None)


def _spell_list(words: str, entry: Entry) -> bool:
    """Return whether each spell of a line such as "3/day each: fly, sleep" is an action with that limit."""
    heading, _, names = words.partition(":")
    per_day = re.match(r"(\d+) ?/", heading)
    slots = re.search(r"(\d)\w\w[ -]level \((\d+)", heading)
    level = int(slots[1]) if slots else 0
    if slots and entry.creature.slots[level - 1 : level] != (int(slots[2]),):
        return False
    for name, note in _LISTED_SPELL.findall(names):
        spell = _spell_named(name, entry.creature)
        if not spell and not folded(name + note):
            continue
        if not spell or (spell.uses, spell.slot) != (int(per_day[1]) if per_day else 0, level):
            return False
        if folded(note) not in folded(with_own_name(spell.note, entry.creature.name)):
            return False
    return True


def _spell_choice(words: str, entry: Entry) -> bool:
    """Return whether each spell of "Bless, Sanctuary or Sleep" is an action that draws on the entry's uses."""
    names = re.split(r",? or |, ", re.sub(r" \(level \d version\)", "", words))
    spells = [_spell_named(name, entry.creature) for name in names]
    limits = (entry.action.uses, entry.action.recharge)
    return all(spell and (spell.uses, spell.recharge) == limits for spell in spells)


def _spell_dc(words: str, entry: Entry) -> bool:
    """Return whether the entry's own save, and those of the spells that it names, have this DC."""
    text = folded(entry.action.text)
    spells = [a for a in entry.creature.actions if a.kind == "spell" and a.save and folded(a.name) in text]
    return all(action.save.dc == int(words) for action in (entry.action, *spells) if action.save)


def _is_idle_spell(_: str, entry: Entry) -> bool:
    """Return whether the entry casts a spell that changes nothing in a fight, however long it lasts."""
    spell = spell_of(entry.action, entry.creature.source)
    return spell is not None and folded(spell.name) in spell_index().scenery


def _magic_weapons(_: str, entry: Entry) -> bool:
    return all(action.forms & {"magic", "spell"} for action in entry.creature.attacks)


def _shots(words: str, entry: Entry) -> bool:
    return (entry.action.rays or darts_of(entry.action)) == _count(words) + entry.levels_above


def _dart(words: str, entry: Entry) -> bool:
    parts, printed = parse_damage(entry.action.damage), _AMOUNT.findall(words)
    darts = [parse_dice(printed[0][0])] * darts_of(entry.action)
    return bool(darts) and _faces(*darts) == _faces(parts[0].dice) and parts[0].type == printed[0][1]


def _own_words(words: str, entry: Entry) -> bool:
    """Return whether the words after an old-school attack's dice only name the attack."""
    name = {form for word in folded(entry.action.name).split() for form in singulars(word)}
    return all(name & set(singulars(word)) for word in words.split())


CHECKS: dict[str, Callable[[str, Entry], object]] = {
    "extra": lambda _, entry: entry.extra,
    "extra_damage": lambda words, entry: entry.extra and _same_damage(words, entry.extra.damage, entry),
    "bonus": lambda words, entry: entry.action.attack and entry.attack.bonus == signed(words),
    "reach": lambda words, entry: entry.action.attack and ("ranged" in entry.attack.forms) == (words == "ranged"),
    "forms": lambda words, entry: all(_FORMS.get(word, word) in entry.attack.forms for word in words.split(", ")),
    "spell_attack": lambda _, entry: "spell" in entry.attack.forms,
    "hit": lambda words, entry: _same_damage(words, entry.attack.damage, entry),
    "direct": lambda words, entry: _same_damage(words, entry.action.damage, entry),
    "own_words": _own_words,
    "ability": lambda words, entry: entry.save.ability in (words, words[:3]),
    "dc": lambda words, entry: entry.save.dc == int(words),
    "failure": _failure_damage,
    "half": lambda _, entry: entry.save.half,
    "conditions": lambda words, entry: _conditions(words) <= set(entry.save.conditions),
    "repeats": _repeats,
    "lasts": _lasts,
    "routine": _routine,
    "options": lambda _, entry: any(action.pool == entry.action.name for action in entry.creature.actions),
    "uses_in_lair": lambda words, entry: entry.action.uses + entry.action.more_in_lair == int(words),
    "once_a_turn": lambda _, entry: any(rule.once == "turn" for rule in entry.action.rules),
    "form_only": lambda _, entry: shape_need(entry.action, entry.creature) in entry.action.needs,
    "regains": lambda words, entry: regeneration_in(entry.action.rules).amount == int(words),
    "stopped_by": lambda words, entry: (
        {kind for kind in TYPES if kind in words} == set(regeneration_in(entry.action.rules).stopped_by)
    ),
    "magic_weapons": _magic_weapons,
    "caster": lambda _, entry: any(action.kind == "spell" for action in entry.creature.actions),
    "spell_dc": _spell_dc,
    "spell_list": _spell_list,
    "spell_choice": _spell_choice,
    "idle_spell": _is_idle_spell,
    "is_spell": lambda _, entry: entry.action.kind == "spell",
    "grows": lambda _, entry: entry.attack.damage or entry.save.damage or entry.action.damage,
    "shots": _shots,
    "dart": _dart,
    "limited": lambda _, entry: entry.action.uses,
    "uses": lambda words, entry: entry.action.uses == int(words) or _is_shared("uses", int(words), entry),
    "recharge": lambda words, entry: entry.action.recharge == int(words) or _is_shared("recharge", int(words), entry),
    "per_rest": lambda _, entry: entry.action.per_rest,
    "cost": lambda words, entry: entry.action.cost == int(words),
}


def _is_shared(limit: str, number: int, entry: Entry) -> bool:
    """Return whether the entry's options carry its limit, as a dragon's breaths do."""
    return any(a.pool == entry.action.name and getattr(a, limit) == number for a in entry.creature.actions)
