"""A spell on one line: "Moon shriek 2nd DC 13 Con 3d6 thunder half", or "Mend 1st heals 2d8+3"."""

import re

from flatfoot.fight.facts.parse_values import save_name, whole
from flatfoot.phrases import ordinal
from flatfoot.rules.creatures.action import Action, Save
from flatfoot.rules.damage import damage_text, parse_damage
from flatfoot.rules.dice import parse_dice
from flatfoot.rules.editions import FIFTH
from flatfoot.rules.effect import conditions
from flatfoot.rules.features.outcomes import RegainHitPoints
from flatfoot.rules.features.rule import Rule, outcomes_of
from flatfoot.rules.refusal import Refusal, quoted

_LINE = r"(?i)(.+?)(?: ([1-9])(?:st|nd|rd|th))? (?:(heals?) |dc ?(?=\d))(.*)"
_FILLER = ("save", "or", "and", "for")


def spell_of_line(text: str) -> Action | None:
    """Return the spell that a line with a DC or with healing stands for. None for any other line."""
    if not (found := re.fullmatch(_LINE, " ".join(text.split()))):
        return None
    name, level, heals, rest = found.groups()
    if heals:
        rule = Rule("use", (RegainHitPoints(str(parse_dice(rest))),))
        return Action(name, "spell", slot=int(level or 0), rules=(rule,))
    return Action(name, "spell", save=_save(rest, text), slot=int(level or 0))


def _save(text: str, line: str) -> Save:
    dc, *words = (word for word in text.lower().replace(",", " ").split() if word not in _FILLER)
    if not words:
        raise Refusal(f"A spell's save is written as “Moon shriek DC 13 Con 3d6 thunder half”, not {quoted(line)}.")
    ability, *words = words
    inflicted = tuple(word for word in words if word in conditions(FIFTH))
    damage = parse_damage(" ".join(word for word in words if word not in (*inflicted, "half")))
    dc_number = whole("A DC", dc, 1, 100)
    return Save(save_name(ability), dc_number, damage_text(damage), "half" in words, inflicted, magical=True)


def line_of_spell(spell: Action) -> str:
    """Return the line that `spell_of_line` reads back as this spell, or "" if it has neither a DC nor healing."""
    words = [spell.name, ordinal(spell.slot) if spell.slot else ""]
    if save := spell.save:
        words += [
            f"DC {save.dc}",
            save.ability.capitalize(),
            save.damage,
            "half" if save.half else "",
            *save.conditions,
        ]
        return " ".join(filter(None, words)) if save.dc else ""
    healing = outcomes_of(spell.rules, RegainHitPoints)
    return " ".join(filter(None, [*words, "heals", healing[0].dice])) if healing else ""
