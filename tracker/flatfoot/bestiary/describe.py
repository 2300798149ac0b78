"""A creature in the words of a stat block, as plain text. The window, the PDF sheet and Markdown all lay out these."""

from collections.abc import Iterable

from flatfoot.rules.creatures.action import Action, AttackStats, Kind, Rider, Save
from flatfoot.rules.creatures.creature import ABILITIES, Creature, Resistance

TITLES: dict[Kind, str] = {
    "trait": "Traits",
    "action": "Actions",
    "bonus": "Bonus Actions",
    "reaction": "Reactions",
    "legendary": "Legendary Actions",
    "lair": "Lair Actions",
    "spell": "Spells",
}
SCORES = "Ability Scores"
_FRACTIONS = {1 / n: f"1/{n}" for n in range(2, 9)}
_MARKS = {"magic": "magical", "silvered": "silvered", "adamantine": "adamantine", "touch": "touch"}


def subtitle(creature: Creature) -> str:
    """Return a line such as "Small humanoid, neutral evil".

    Medium is the default, so it is said only beside a type.
    """
    size = creature.size if creature.kind or creature.size != "medium" else ""
    level = "" if creature.level is None else f"level {creature.level}"
    parts = (_joined((size, creature.kind), " "), _joined((level, classes_text(creature)), " "), creature.alignment)
    text = _joined(parts)
    return text[:1].upper() + text[1:]


def classes_text(creature: Creature) -> str:
    """Return its class, or several with their levels, as in "fighter 5, rogue 2"."""
    return _joined(f"{name} {level}" for name, level in creature.levels.items()) or creature.class_name or ""


def header(creature: Creature) -> list[tuple[str, str]]:
    """Return the header's labels and values in a book's order. A printed line wins over one worded from the facts."""
    worded = {
        "Armor Class": _armor_class(creature),
        "Initiative": _signed(creature.initiative),
        "Hit Dice": "" if creature.hd is None else rating_text(creature.hd),
        "Hit Points": _hit_points(creature),
        "Speed": "",
        "Movement": "",
        SCORES: _joined(f"{name.title()} {creature.scores[name]}" for name in ABILITIES if name in creature.scores),
        "Saving Throws": "" if "Saves" in creature.lines else _saves(creature),
        "Saves": "",
        "Skills": "",
        "Vulnerabilities": _resistances(creature.vulnerable),
        "Resistances": _resistances(creature.resist),
        "Immunities": _resistances(creature.immune),
        "Condition Immunities": _joined(_conditions(creature)),
        "Gear": "",
        "Senses": "" if creature.perception is None else f"passive Perception {creature.perception}",
        "Languages": "",
        "Morale": "" if creature.morale is None else str(creature.morale),
        "Challenge": _challenge(creature),
        "XP": f"{creature.xp:,}" if creature.xp and creature.cr is None else "",
        "Proficiency Bonus" if creature.hd is None else "Attack Bonus": _signed(creature.proficiency),
        "Legendary Actions": str(creature.legendary or ""),
    }
    lines = worded | creature.lines
    derived = creature.derived
    added = {"Saving Throws": derived.saves, "Resistances": derived.resist, "Immunities": derived.immune}
    lines |= {label: worded[label] for label, some in added.items() if some}  # a printed line would leave those out
    if creature.ac is not None and not lines["Armor Class"].startswith(str(creature.ac)) and creature.hd is None:
        lines["Armor Class"] = worded["Armor Class"]  # it was changed after it was printed
    if "perception" not in lines["Senses"].lower():
        lines["Senses"] = _joined((lines["Senses"], worded["Senses"]))
    return [(label, text) for label, text in lines.items() if text]


def sections(creature: Creature) -> list[tuple[str, list[Action]]]:
    groups = ((title, [entry for entry in creature.actions if entry.kind == kind]) for kind, title in TITLES.items())
    return [(title, entries) for title, entries in groups if entries]


def entry_heading(action: Action) -> str:
    return _with_note(action.name, action.note)


def entry_text(action: Action) -> str:
    """Return the entry's own text, or else word the numbers that were typed in for it."""
    if action.text:
        return action.text
    parts = (
        action.attack and attack_text(action.attack),
        action.save and _save(action.save),
        action.damage and f"{action.damage} damage.",
        action.routine and f"Makes these attacks: {', '.join(action.routine)}.",
    )
    return " ".join(part for part in parts if isinstance(part, str) and part)


def rating_text(rating: float) -> str:
    return _FRACTIONS.get(rating, f"{rating:g}")


def _joined(parts: Iterable[str | None], joint: str = ", ") -> str:
    return joint.join(filter(None, parts))


def _with_note(text: str, note: str) -> str:
    return f"{text} ({note})" if note else text


def _signed(number: int | None) -> str:
    return "" if number is None else f"{number:+}"


def _armor_class(creature: Creature) -> str:
    armor = creature.armor not in (None, "none") and f"{creature.armor} {_signed(creature.armor_magic or None)}"
    worn = _joined((armor.strip() if armor else "", "shield" if creature.shield else ""))
    return worn if creature.ac is None else _with_note(str(creature.ac), worn)


def _hit_points(creature: Creature) -> str:
    if creature.hp is None:
        return creature.hit_dice
    return _with_note(str(creature.hp), creature.hit_dice)


def _saves(creature: Creature) -> str:
    """Return the saves. One that comes from a class and a score that nobody has stated has a question mark."""
    guessed = {name: "?" for name in creature.derived.saves if name not in creature.scores}
    signs = dict.fromkeys(ABILITIES, "+")
    return _joined(
        f"{name.title()} {n:{signs.get(name, '')}}{guessed.get(name, '')}" for name, n in creature.saves.items()
    )


def _conditions(creature: Creature) -> list[str]:
    """Return the condition immunities, except those that the 2024 layout has listed under Immunities."""
    return [name for name in creature.immune_conditions if name not in creature.lines.get("Immunities", "").lower()]


def _resistances(listed: Iterable[Resistance]) -> str:
    clauses: dict[str, list[str]] = {}
    for one in listed:
        unless = " or ".join(_MARKS.get(form, form) for form in one.unless)
        proviso = f" from {one.only} attacks" if one.only else ""
        if unless:
            proviso += f" from attacks that aren’t {unless}" if one.against_attacks else f" that isn’t {unless}"
        clauses.setdefault(proviso, []).append(one.type)
    return "; ".join(", ".join(types) + proviso for proviso, types in clauses.items())


def _challenge(creature: Creature) -> str:
    if creature.cr is None:
        return ""
    return rating_text(creature.cr) + ("" if creature.xp is None else f" ({creature.xp:,} XP)")


def attack_text(attack: AttackStats) -> str:
    reach = "Ranged" if "ranged" in attack.forms else "Melee"
    means = "Spell" if "spell" in attack.forms else "Weapon"
    marks = _joined(_MARKS.get(form) for form in attack.forms)
    opening = _with_note(f"{reach} {means} Attack: {attack.bonus:+} to hit", marks) + "."
    return _joined((opening, attack.damage and f"Hit: {attack.damage} damage.", *map(_rider, attack.riders)), " ")


def _rider(rider: Rider) -> str:
    effects = _joined((rider.damage and f"{rider.damage} damage", *rider.conditions), " and ")
    sentence = f"{rider.label}: {effects}." if effects else f"{rider.label}."
    return _joined((sentence, _save(rider.save) if rider.save else ""), " ")


def _save(save: Save) -> str:
    demand = f"Save against {save.ability}" if save.dc is None else f"DC {save.dc} {save.ability.title()} saving throw"
    failure = _joined((save.damage and f"{save.damage} damage", *save.conditions), " and ")
    text = f"{demand}: {failure} on a failed save" if failure else demand
    return f"{text}, or half as much damage." if save.half else f"{text}."
